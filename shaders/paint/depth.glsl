// The depth atlas holds nearness, 1 / z, times this power of two, which brings any of it below 1.
const float DEPTH_OF_NEARNESS = 1.0 / 1152921504606846976.0;
