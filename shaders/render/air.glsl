// The colour of the air, for the sky and for the haze before far things.

vec3 air_haze(vec3 direction) {
    float towards = 0.5 + 0.5 * dot(direction, to_sun.xyz);
    towards *= towards;
    return horizon.rgb + sun_color.rgb * (horizon.w * towards * towards);
}

vec3 air_sky(vec3 direction) {
    float low = 1.0 - clamp(direction.y, 0.0, 1.0);
    return mix(zenith.rgb, air_haze(direction), low * low * low);
}
