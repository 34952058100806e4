// Reading a buffer texture in a compute shader. The engine binds it both ways. A GPU's sampler has the better cache, but
// llvmpipe compiles a shader again for each sampler state that an earlier shader has left in a buffer's place.

#ifdef SOFTWARE
#define BUFFER_TEXTURE(name, format, unit, image) layout(binding = image, format) readonly uniform uimageBuffer name
#define buffer_texture_read(name, index) imageLoad(name, int(index))
#else
#define BUFFER_TEXTURE(name, format, unit, image) layout(binding = unit) uniform usamplerBuffer name
#define buffer_texture_read(name, index) texelFetch(name, int(index))
#endif
