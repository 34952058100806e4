// Reading a buffer texture in a compute shader. The engine binds it both as a texture and as an image. A GPU caches a
// texture better. But llvmpipe would compile the shader again for each sampler state that another had left in its slot.

#ifdef SOFTWARE
#define BUFFER_TEXTURE(name, format, unit, image) layout(binding = image, format) readonly uniform uimageBuffer name
#define buffer_texture_read(name, index) imageLoad(name, int(index))
#else
#define BUFFER_TEXTURE(name, format, unit, image) layout(binding = unit) uniform usamplerBuffer name
#define buffer_texture_read(name, index) texelFetch(name, int(index))
#endif
