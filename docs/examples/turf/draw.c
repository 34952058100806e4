#include "draw.h"

#include "check.h"

#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>
#include <math.h>

static const char vertex_source[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 paint_uv;\n"
    "layout(location = 0) uniform vec4 rotation;\n"
    "layout(location = 1) uniform vec3 offset;\n"
    "layout(location = 2) uniform vec2 arena_and_aspect;\n"
    "out vec3 facing;\n"
    "out vec2 uv;\n"
    "vec3 turn(vec3 v) { return v + 2 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }\n"
    "void main() {\n"
    "    vec3 p = (turn(position) + offset) / arena_and_aspect.x - vec3(0, 0.95, 1.05);\n"
    "    p.yz = mat2(0.7071, 0.7071, -0.7071, 0.7071) * p.yz;\n"
    "    gl_Position = vec4(2.9 * p.x / arena_and_aspect.y, 2.9 * p.y, -p.z - 0.5, -p.z);\n"
    "    facing = turn(normal);\n"
    "    uv = paint_uv;\n"
    "}\n";

static const char fragment_source[] =
    "layout(binding = 0) uniform usampler2D table;\n"
    "layout(binding = 1) uniform sampler2D pages;\n"
    "layout(location = 3) uniform vec2 canvas_size;\n"
    "layout(location = 4) uniform vec3 base_color;\n"
    "in vec3 facing;\n"
    "in vec2 uv;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    vec3 surface = sb_paint_over(base_color, sb_sample_pages(table, pages, canvas_size, uv));\n"
    "    float light = 0.25 + 0.75 * max(0, dot(normalize(facing), normalize(vec3(1, 3, 1.5))));\n"
    "    color = vec4(pow(surface * light, vec3(1 / 2.2)), 1);\n"
    "}\n";

static void attach_shader(GLuint program, GLenum stage, const char *source) {
    const char *parts[] = {"#version 450 core\n", stage == GL_FRAGMENT_SHADER ? "#define SB_PAGES\n" : "", sb_glsl(),
                           source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 4, parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static GLuint buffers[4]; // positions, normals, paint UVs and indices

void draw_start(void) {
    GLuint program = glCreateProgram(), array;
    attach_shader(program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    glUseProgram(program);
    glCreateVertexArrays(1, &array);
    glBindVertexArray(array);
    glCreateBuffers(4, buffers);
    for (GLuint i = 0; i < 3; i++) {
        glBindBuffer(GL_ARRAY_BUFFER, buffers[i]);
        glVertexAttribPointer(i, i < 2 ? 3 : 2, GL_FLOAT, GL_FALSE, 0, NULL);
        glEnableVertexAttribArray(i);
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[3]);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
}

// From 0 to 1.
static float channel(sb_color color, int index) {
    return (float)(color >> (16 - 8 * index) & 255) / 255;
}

// These meshes are small enough to send in every frame. A larger game would keep them on the GPU, and skin them there.
static void send_geometry(const sb_geometry *geometry) {
    const float *attributes[] = {geometry->positions, geometry->normals, geometry->paint_uvs};
    for (int i = 0; i < 3; i++)
        glNamedBufferData(buffers[i], (GLsizeiptr)geometry->vertex_count * (i < 2 ? 12 : 8), attributes[i],
                          GL_STREAM_DRAW);
    glNamedBufferData(buffers[3], (GLsizeiptr)geometry->triangle_count * 12, geometry->indices, GL_STREAM_DRAW);
}

static void draw_object(const match *match, sb_object object) {
    const sb_object_info *info = sb_object_get_info(match->world, object);
    const sb_geometry *geometry = sb_object_get_bent_geometry(match->world, object);
    if (!info || !geometry)
        return;
    sb_pose pose = info->pose;
    glUniform4f(0, pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w);
    glUniform3f(1, pose.position.x, pose.position.y, pose.position.z);

    const sb_color suits[TEAMS] = {0xffd8b8, 0xb8ccff};
    int team = match_team_of(info->name);
    sb_color base = team >= 0 ? suits[team] : object.id == match->floor.id ? 0x707070 : 0xc8c8c8;
    glUniform3f(4, powf(channel(base, 0), 2.2f), powf(channel(base, 1), 2.2f), powf(channel(base, 2), 2.2f));

    sb_pages pages = sb_paint_pages(match->world, object);
    glBindTextureUnit(0, pages.table);
    glBindTextureUnit(1, pages.paint);
    glUniform2fv(3, 1, pages.size);

    send_geometry(geometry);
    glDrawElements(GL_TRIANGLES, 3 * (GLsizei)geometry->triangle_count, GL_UNSIGNED_INT, NULL);
}

static void fill_rectangle(int x, int y, int width, int height, sb_color color) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(x, y, width, height);
    glClearColor(channel(color, 0), channel(color, 1), channel(color, 2), 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

void draw_match(const match *match, int width, int height) {
    sb_viewpoint seen = {{0, 0.95f * match->side, 1.05f * match->side}, {0, -1, -1}, 38, width, height, 0};
    CHECK(sb_stream(match->world, &seen, 1, false, &error));
    glViewport(0, 0, width, height);
    fill_rectangle(0, 0, width, height, 0x181818);
    glUniform2f(2, match->side, (float)width / (float)height);
    for (uint32_t i = 0; i < sb_object_count(match->world); i++)
        draw_object(match, sb_object_at(match->world, i));
    fill_rectangle(0, height - 16, width, 16, 0x404040);
    for (int team = 0; team < TEAMS; team++) {
        int length = (int)(match_share(match, team) * (float)width);
        fill_rectangle(team ? width - length : 0, height - 16, length, 16, team_colors[team]);
    }
}

void draw_save_picture(const char *path, int width, int height) {
    size_t row_size = 3 * (size_t)width;
    uint8_t *pixels = malloc(row_size * (size_t)height);
    for (int row = 0; pixels && row < height; row++)
        glReadPixels(0, height - 1 - row, width, 1, GL_RGB, GL_UNSIGNED_BYTE, pixels + row_size * (size_t)row);
    CHECK(sb_write_png(path, pixels, width, height, 3, &error));
    free(pixels);
}
