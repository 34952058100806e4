#include "ui/draw.h"

#include "base/basics.h"
#include "gpu/program.h"
#include "shaders/ui/quad.frag.h"
#include "shaders/ui/quad.vert.h"

#define MAX_VERTICES (6 * 4096)
#define MAX_BATCHES 32
#define IMAGE_UNIT 7         // as in quad.frag
#define CAPITAL_HEIGHT 0.73f // of the font's size
#define FILLED 1e6f          // a line so wide that it leaves no hole

typedef enum quad_kind { QUAD_BOX, QUAD_GLYPH, QUAD_WHEEL, QUAD_CANVAS, QUAD_IMAGE, QUAD_PRINT } quad_kind;

typedef struct vertex {
    float place[4], shape[4];
    rgba color;
    uint32_t kind;
} vertex;

typedef struct quad {
    quad_kind kind;
    rect pixels, inside; // `inside` is what the shader's coordinates span
    vec4s shape;
    rgba left, right;
} quad;

// The vertices from `first` on are drawn with this image bound.
typedef struct batch {
    int first;
    GLuint image;
} batch;

struct draw {
    const GladGLContext *gl;
    font *font;
    // A software renderer pays for every branch, so the wheel, the canvas and images have their own program.
    GLuint plain_program, picture_program;
    GLuint buffer, layout;
    GLuint paint, page_table, edges;
    bool has_pictures;
    int width, height;
    float scale;
    batch batches[MAX_BATCHES];
    int batch_count;
    int count;
    vertex vertices[MAX_VERTICES];
};

static void lay_out_vertices(draw *draw) {
    const GladGLContext *gl = draw->gl;
    gl->CreateBuffers(1, &draw->buffer);
    gl->CreateVertexArrays(1, &draw->layout);
    gl->BindVertexArray(draw->layout);
    gl->BindVertexBuffer(0, draw->buffer, 0, sizeof(vertex));
    gl->VertexAttribFormat(0, 4, GL_FLOAT, GL_FALSE, offsetof(vertex, place));
    gl->VertexAttribFormat(1, 4, GL_FLOAT, GL_FALSE, offsetof(vertex, shape));
    gl->VertexAttribFormat(2, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(vertex, color));
    gl->VertexAttribIFormat(3, 1, GL_UNSIGNED_INT, offsetof(vertex, kind));
    for (GLuint attribute = 0; attribute < 4; attribute++) {
        gl->VertexAttribBinding(attribute, 0);
        gl->EnableVertexAttribArray(attribute);
    }
}

sb_result draw_create(const GladGLContext *gl, draw **made, sb_error *error) {
    draw *draw = *made = calloc(1, sizeof *draw);
    if (!draw)
        return FAIL(error, SB_ERROR_MEMORY, "out of memory");
    draw->gl = gl;
    lay_out_vertices(draw);
    program_def def = {.name = "interface", .vertex = shader_ui_quad_vert, .fragment = shader_ui_quad_frag};
    RETURN_IF_FAILED(program_build(gl, &def, &draw->plain_program, error));
    def.defines = "#define WITH_PICTURES\n";
    RETURN_IF_FAILED(program_build(gl, &def, &draw->picture_program, error));
    return font_create(gl, &draw->font, error);
}

void draw_destroy(draw *draw) {
    if (!draw)
        return;
    font_destroy(draw->font);
    draw->gl->DeleteProgram(draw->plain_program);
    draw->gl->DeleteProgram(draw->picture_program);
    draw->gl->DeleteVertexArrays(1, &draw->layout);
    draw->gl->DeleteBuffers(1, &draw->buffer);
    free(draw);
}

void draw_begin(draw *draw, int width, int height) {
    font_trim(draw->font);
    draw->width = width;
    draw->height = height;
    draw->scale = fminf(fminf((float)width / 800, (float)height / 450), fmaxf(1, (float)height / 680));
    draw->count = 0;
    draw->has_pictures = false;
    draw->batches[0] = (batch){0, font_texture(draw->font)};
    draw->batch_count = 1;
    draw->paint = draw->edges = font_texture(draw->font);
    draw->page_table = 0;
}

void draw_end(draw *draw) {
    const GladGLContext *gl = draw->gl;
    GLuint program = draw->has_pictures ? draw->picture_program : draw->plain_program;
    gl->BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl->Viewport(0, 0, draw->width, draw->height);
    gl->Disable(GL_DEPTH_TEST);
    gl->Disable(GL_CULL_FACE);
    gl->Enable(GL_BLEND);
    gl->BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    gl->UseProgram(program);
    gl->Uniform2f(0, (float)draw->width, (float)draw->height);
    gl->BindTextures(0, 4, (GLuint[]){font_texture(draw->font), draw->paint, draw->edges, draw->page_table});
    gl->BindBuffer(GL_ARRAY_BUFFER, draw->buffer);
    gl->BufferData(GL_ARRAY_BUFFER, draw->count * (GLsizeiptr)sizeof(vertex), draw->vertices, GL_STREAM_DRAW);
    gl->BindVertexArray(draw->layout);
    for (int i = 0; i < draw->batch_count; i++) {
        int end = i + 1 < draw->batch_count ? draw->batches[i + 1].first : draw->count;
        gl->BindTextureUnit(IMAGE_UNIT, draw->batches[i].image);
        gl->DrawArrays(GL_TRIANGLES, draw->batches[i].first, end - draw->batches[i].first);
    }
    gl->BindTextures(IMAGE_UNIT, 1, NULL);
    // The engine puts back what was bound, and a canvas may be gone by then.
    gl->BindTextures(0, 3, NULL);
}

rect draw_screen(const draw *draw) {
    return (rect){0, 0, (float)draw->width / draw->scale, (float)draw->height / draw->scale};
}

float draw_pixels_per_unit(const draw *draw) {
    return draw->scale;
}

static void add_quad(draw *draw, const quad *quad) {
    static const float corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    if (draw->count + LENGTH(corners) > MAX_VERTICES)
        return;
    draw->has_pictures |= quad->kind >= QUAD_WHEEL;
    for (int i = 0; i < LENGTH(corners); i++) {
        float across = corners[i][0], down = corners[i][1];
        draw->vertices[draw->count++] = (vertex){
            {quad->pixels.x + across * quad->pixels.width, quad->pixels.y + down * quad->pixels.height,
             quad->inside.x + across * quad->inside.width, quad->inside.y + down * quad->inside.height},
            {quad->shape.x, quad->shape.y, quad->shape.z, quad->shape.w},
            across > 0 ? quad->right : quad->left,
            quad->kind,
        };
    }
}

// Edges fall between pixels, which keeps them sharp.
static rect to_pixels(const draw *draw, rect area) {
    return (rect){roundf(area.x * draw->scale), roundf(area.y * draw->scale), ceilf(area.width * draw->scale - 0.4f),
                  ceilf(area.height * draw->scale - 0.4f)};
}

static void add_shape(draw *draw, quad_kind kind, rect area, float radius, float thickness, rgba left, rgba right) {
    rect pixels = to_pixels(draw, area);
    float half_width = pixels.width / 2, half_height = pixels.height / 2;
    float corner = fminf(radius * draw->scale, fminf(half_width, half_height));
    rect inside = {-half_width, -half_height, pixels.width, pixels.height};
    vec4s shape = {{half_width, half_height, corner, fmaxf(1, roundf(thickness * draw->scale))}};
    add_quad(draw, &(quad){kind, pixels, inside, shape, left, right});
}

void draw_box(draw *draw, rect area, float radius, rgba color) {
    add_shape(draw, QUAD_BOX, area, radius, FILLED, color, color);
}

void draw_outline(draw *draw, rect area, float radius, float thickness, rgba color) {
    add_shape(draw, QUAD_BOX, area, radius, thickness, color, color);
}

void draw_gradient(draw *draw, rect area, float radius, rgba left, rgba right) {
    add_shape(draw, QUAD_BOX, area, radius, FILLED, left, right);
}

void draw_line(draw *draw, float x, float y, float to_x, float to_y, float thickness, rgba color) {
    int first = draw->count;
    float length = hypotf(to_x - x, to_y - y);
    draw_box(draw, (rect){0, 0, length + thickness, thickness}, thickness, color);
    // The box's shape is in pixels from its centre, so its corners can be put anywhere. One more pixel all round leaves
    // room for its smooth edge.
    float angle = atan2f(to_y - y, to_x - x);
    for (vertex *corner = draw->vertices + first; corner < draw->vertices + draw->count; corner++) {
        corner->place[2] += copysignf(1, corner->place[2]);
        corner->place[3] += copysignf(1, corner->place[3]);
        vec2s turned = glms_vec2_rotate((vec2s){{corner->place[2], corner->place[3]}}, angle);
        corner->place[0] = (x + to_x) / 2 * draw->scale + turned.x;
        corner->place[1] = (y + to_y) / 2 * draw->scale + turned.y;
    }
}

static void add_image(draw *draw, quad_kind kind, rect area, float radius, const image_texture *image, rgba tint) {
    if (!image->name || draw->batch_count == MAX_BATCHES)
        return;
    draw->batches[draw->batch_count++] = (batch){draw->count, image->name};
    int first = draw->count;
    add_shape(draw, kind, area, radius, FILLED, tint, tint);
    // In place of a line's width, the shader gets the image's aspect, which is negative if it is bottom up.
    for (int i = first; i < draw->count; i++)
        draw->vertices[i].shape[3] = (float)(image->bottom_up ? -image->width : image->width) / (float)image->height;
}

void draw_image(draw *draw, rect area, float radius, const image_texture *image, rgba tint) {
    add_image(draw, QUAD_IMAGE, area, radius, image, tint);
}

void draw_print(draw *draw, rect area, float radius, const image_texture *image, rgba paper) {
    add_image(draw, QUAD_PRINT, area, radius, image, paper);
}

void draw_wheel(draw *draw, rect area, float value) {
    rgba grey = rgba_solid((sb_color)lroundf(value * 255) * 0x010101);
    add_shape(draw, QUAD_WHEEL, area, area.width, FILLED, grey, grey);
}

void draw_canvas(draw *draw, rect area, sb_pages paint, GLuint edges, rgba edge_color) {
    draw->paint = paint.paint;
    draw->page_table = paint.table;
    draw->edges = edges;
    rect pixels = to_pixels(draw, area);
    vec4s mip_level = {{fmaxf(0, log2f(paint.size[0] / pixels.width) - 0.5f), paint.size[0], paint.size[1]}};
    add_quad(draw, &(quad){QUAD_CANVAS, pixels, {0, 0, 1, 1}, mip_level, edge_color, edge_color});
}

static glyph next_glyph(draw *draw, text_style style, const char **text, float pen) {
    return font_glyph(draw->font, font_next_character(text), (int)lroundf(style.size * draw->scale), style.bold, pen);
}

float draw_text_width(draw *draw, text_style style, const char *text) {
    float pixels = 0;
    while (*text)
        pixels += next_glyph(draw, style, &text, pixels).advance;
    return pixels / draw->scale;
}

size_t draw_text_fit(draw *draw, text_style style, const char *text, float width) {
    const char *end = text;
    float pixels = 0;
    for (const char *next = text; *next; end = next) {
        pixels += next_glyph(draw, style, &next, pixels).advance;
        if (pixels > width * draw->scale && end > text)
            break;
    }
    return (size_t)(end - text);
}

float draw_text(draw *draw, float x, float y, text_style style, const char *text) {
    float width = draw_text_width(draw, style, text);
    float pen = roundf((x - width * style.align) * draw->scale);
    float baseline = roundf((y + style.size * CAPITAL_HEIGHT / 2) * draw->scale);
    while (*text) {
        glyph glyph = next_glyph(draw, style, &text, pen);
        rect texels = {(float)glyph.x, (float)glyph.y, (float)glyph.width, (float)glyph.height};
        rect pixels = {floorf(pen) + (float)glyph.left, baseline + (float)glyph.top, texels.width, texels.height};
        if (glyph.width)
            add_quad(draw, &(quad){QUAD_GLYPH, pixels, texels, {{0}}, style.color, style.color});
        pen += glyph.advance;
    }
    return width;
}
