// The colour of the sky, and of the haze in front of distant objects.

vec3 atmosphere_haze(vec3 direction) {
    float towards = 0.5 + 0.5 * dot(direction, to_sun.xyz);
    towards *= towards;
    return horizon.rgb + sun_color.rgb * (horizon.w * towards * towards);
}

vec3 atmosphere_sky(vec3 direction) {
    float low = 1.0 - clamp(direction.y, 0.0, 1.0);
    // The gradient passes through a pale blue, because a straight mix of blue and gold is mauve.
    vec3 blue = zenith.rgb + low_sky.rgb * low * low;
    return mix(blue, atmosphere_haze(direction), low * low * low * low);
}
