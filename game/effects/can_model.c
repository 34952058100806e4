#include "effects/can_model.h"

#include "base/basics.h"

// A point of the outline that is turned about Y.
typedef struct outline_point {
    float radius, height;
    float slope;           // of the normal, in degrees above level
    float light;           // the share that reaches it: creases are dark
    can_material material; // from here to the next point; give the point twice for a sharp edge
} outline_point;

// In millimetres.
static const outline_point body[] = {
    {31.5f, 0, -70, 0.6f, CAN_STEEL},
    {34, 2, 0, 1, CAN_STEEL},
    {33, 5, 50, 0.7f, CAN_STEEL},
    {33, 5, 0, 0.9f, CAN_LABEL},
    {33, 158, 0, 1, CAN_LABEL},
    {31.2f, 163, 25, 0.55f, CAN_LABEL},
    {31.2f, 163, -60, 0.4f, CAN_STEEL},
    {33, 165.5f, 0, 1, CAN_STEEL},
    {31.6f, 168, 80, 1, CAN_STEEL},
    {29.5f, 165.5f, 150, 0.25f, CAN_STEEL},
    {29.5f, 165.5f, 20, 0.3f, CAN_STEEL},
    {27, 172, 32, 0.9f, CAN_STEEL},
    {22, 177.5f, 50, 0.7f, CAN_STEEL},
    {23, 177, 10, 0.7f, CAN_COLLAR},
    {22.3f, 181.5f, 45, 1, CAN_COLLAR},
    {16, 184.5f, 75, 0.8f, CAN_COLLAR},
    {15.5f, 184.5f, -30, 0.4f, CAN_STEEL},
    {16, 187.5f, 35, 1, CAN_STEEL},
    {13.5f, 188.5f, 115, 1, CAN_STEEL},
    {12, 185, 140, 0.2f, CAN_STEEL},
    {3, 186, 80, 0.35f, CAN_STEEL},
    {2.2f, 194, 0, 0.4f, CAN_STEEL},
};

static const outline_point cap[] = {
    {1, 0, 0, 0.55f, CAN_PLASTIC},  {1, 0.3f, 5, 0.9f, CAN_PLASTIC},        {0.93f, 0.88f, 12, 1, CAN_PLASTIC},
    {0.76f, 1, 80, 1, CAN_PLASTIC}, {0.5f, 0.97f, 100, 0.85f, CAN_PLASTIC}, {0, 0.95f, 90, 0.8f, CAN_PLASTIC},
};

static const outline_point rod[] = {
    {0, 0, -90, 0.8f, CAN_PLASTIC}, {0.85f, 0, -80, 0.9f, CAN_PLASTIC}, {1, 0.02f, 0, 1, CAN_PLASTIC},
    {1, 0.98f, 0, 1, CAN_PLASTIC},  {0.85f, 1, 80, 0.9f, CAN_PLASTIC},  {0, 1, 90, 0.8f, CAN_PLASTIC},
};

static const outline_point fleece[] = {
    {0, 0.01f, -90, 0.2f, CAN_FLEECE}, {0.75f, 0, -70, 0.7f, CAN_FLEECE}, {1, 0.025f, 0, 1, CAN_FLEECE},
    {1, 0.975f, 0, 1, CAN_FLEECE},     {0.75f, 1, 70, 0.7f, CAN_FLEECE},  {0, 0.99f, 90, 0.2f, CAN_FLEECE},
};

// In millimetres: a ribbed cuff, and the folds above it.
static const outline_point sleeve[] = {
    {20, 2, -90, 0.2f, CAN_CLOTH},  {27, 0, -50, 0.8f, CAN_CLOTH},  {29, 5, 0, 1, CAN_CLOTH},
    {30, 34, 0, 0.45f, CAN_CLOTH},  {38, 42, -45, 0.9f, CAN_CLOTH}, {42, 60, 0, 1, CAN_CLOTH},
    {39, 80, 15, 0.55f, CAN_CLOTH}, {46, 104, -10, 1, CAN_CLOTH},   {43, 135, 10, 0.6f, CAN_CLOTH},
    {51, 175, -5, 1, CAN_CLOTH},    {55, 520, 0, 0.8f, CAN_CLOTH},
};

static const outline_point limb[] = {{1, 0, 0, 1, CAN_CLOTH}, {1, 1, 0, 1, CAN_CLOTH}};

static const outline_point ball[] = {
    {0, -1, -90, 0.7f, CAN_CLOTH},
    {0.383f, -0.924f, -67.5f, 0.8f, CAN_CLOTH},
    {0.707f, -0.707f, -45, 0.9f, CAN_CLOTH},
    {0.924f, -0.383f, -22.5f, 1, CAN_CLOTH},
    {1, 0, 0, 1, CAN_CLOTH},
    {0.924f, 0.383f, 22.5f, 1, CAN_CLOTH},
    {0.707f, 0.707f, 45, 1, CAN_CLOTH},
    {0.383f, 0.924f, 67.5f, 1, CAN_CLOTH},
    {0, 1, 90, 1, CAN_CLOTH},
};

enum { BODY_SIDES = 28, CAP_SIDES = 14 };

static can_model_part turn_outline(can_mesh *mesh, const outline_point *outline, int count, int sides, float unit) {
    GLsizei first = mesh->index_count;
    for (const outline_point *point = outline; point < outline + count; point++)
        for (int side = 0; side <= sides; side++) {
            // The seam is at the front, away from the player.
            float around = (float)side / (float)sides - 0.5f, slope = glm_rad(point->slope);
            float x = sinf(2 * GLM_PIf * around), z = cosf(2 * GLM_PIf * around), radius = point->radius * unit;
            int here = mesh->vertex_count++, below = here - sides - 1;
            mesh->vertices[here] = (can_vertex){{{x * radius, point->height * unit, z * radius}},
                                                {{x * cosf(slope), sinf(slope), z * cosf(slope)}},
                                                around,
                                                point->light,
                                                (float)point->material};
            if (side == 0 || point == outline || point->material != point[-1].material)
                continue;
            const int corners[] = {below - 1, below, here, below - 1, here, here - 1};
            for (int i = 0; i < 6; i++)
                mesh->indices[mesh->index_count++] = (GLushort)corners[i];
        }
    return (can_model_part){first, mesh->index_count - first};
}

static void upload_mesh(can_model *model, const GladGLContext *gl, const can_mesh *mesh) {
    gl->CreateBuffers(2, model->buffers);
    gl->BindBuffer(GL_ARRAY_BUFFER, model->buffers[0]);
    gl->BufferStorage(GL_ARRAY_BUFFER, mesh->vertex_count * (GLsizeiptr)sizeof *mesh->vertices, mesh->vertices, 0);
    gl->BindBuffer(GL_ARRAY_BUFFER, model->buffers[1]);
    gl->BufferStorage(GL_ARRAY_BUFFER, mesh->index_count * (GLsizeiptr)sizeof *mesh->indices, mesh->indices, 0);
    gl->CreateVertexArrays(1, &model->vertices);
    gl->BindVertexArray(model->vertices);
    gl->BindVertexBuffer(0, model->buffers[0], 0, sizeof(can_vertex));
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, model->buffers[1]);
    for (GLuint i = 0; i < 3; i++) {
        gl->EnableVertexAttribArray(i);
        gl->VertexAttribFormat(i, 3, GL_FLOAT, GL_FALSE, i * (GLuint)sizeof(vec3s));
        gl->VertexAttribBinding(i, 0);
    }
}

enum { LABEL_SIZE = 128, LABEL_LEVELS = 4 };

static void draw_stroke(GLubyte *label, vec2s from, vec2s to) {
    const float radius = 2.5f, margin = radius + 1;
    vec2s along = glms_vec2_sub(to, from);
    for (int y = (int)(fminf(from.y, to.y) - margin); y <= (int)(fmaxf(from.y, to.y) + margin); y++)
        for (int x = (int)(fminf(from.x, to.x) - margin); x <= (int)(fmaxf(from.x, to.x) + margin); x++) {
            vec2s offset = {{(float)x - from.x, (float)y - from.y}};
            float share = glm_clamp_zo(glms_vec2_dot(offset, along) / glms_vec2_norm2(along));
            float ink = glm_clamp_zo(radius + 0.5f - glms_vec2_distance(offset, glms_vec2_scale(along, share)));
            GLubyte *texel = &label[y * LABEL_SIZE + x];
            *texel = (GLubyte)fmaxf(*texel, 255 * ink);
        }
}

// A letter is one stroke through points on a grid 4 wide and 8 high, each given as two digits.
static void draw_word(GLubyte *label, const char *const *letters, int count, vec2s start) {
    const float grid = 3.3f, advance = 21, slant = 0.5f;
    for (int i = 0; i < count; i++) {
        vec2s last = start;
        for (const char *digits = letters[i]; *digits; digits += 2) {
            float x = (float)(digits[0] - '0'), y = (float)(digits[1] - '0');
            vec2s next = {{start.x + advance * (float)i + grid * x + slant * y, start.y + grid * y}};
            if (digits != letters[i])
                draw_stroke(label, last, next);
            last = next;
        }
    }
}

static GLuint make_label(const GladGLContext *gl) {
    static const char *const spray[] = {"473818070514344341301001", "00083847443303", "000838474534042440",
                                        "0007183847404303", "08052320234548"};
    static const char *const bake[] = {"04083847453404344341300004", "0007183847404303", "08000414481440",
                                       "48080434040040"};
    GLubyte texels[LABEL_SIZE * LABEL_SIZE] = {0};
    draw_word(texels, spray, 5, (vec2s){{13, 72}});
    draw_word(texels, bake, 4, (vec2s){{21, 34}});
    GLuint label = 0;
    gl->CreateTextures(GL_TEXTURE_2D, 1, &label);
    gl->TextureStorage2D(label, LABEL_LEVELS, GL_R8, LABEL_SIZE, LABEL_SIZE);
    gl->TextureSubImage2D(label, 0, 0, 0, LABEL_SIZE, LABEL_SIZE, GL_RED, GL_UNSIGNED_BYTE, texels);
    gl->GenerateTextureMipmap(label);
    gl->TextureParameteri(label, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    return label;
}

sb_result can_model_create(can_model *model, const GladGLContext *gl, sb_error *error) {
    can_mesh *mesh = calloc(1, sizeof *mesh);
    bool built = mesh;
    for (glove_pose pose = 0; built && pose < GLOVE_POSES; pose++) {
        GLsizei first = mesh->index_count;
        built = glove_build(mesh, pose);
        model->gloves[pose] = (can_model_part){first, mesh->index_count - first};
    }
    if (built) {
        model->body = turn_outline(mesh, body, LENGTH(body), BODY_SIDES, 0.001f);
        model->sleeve = turn_outline(mesh, sleeve, LENGTH(sleeve), BODY_SIDES, 0.001f);
        model->cap = turn_outline(mesh, cap, LENGTH(cap), CAP_SIDES, 1);
        model->rod = turn_outline(mesh, rod, LENGTH(rod), CAP_SIDES, 1);
        model->fleece = turn_outline(mesh, fleece, LENGTH(fleece), CAP_SIDES, 1);
        model->limb = turn_outline(mesh, limb, LENGTH(limb), CAP_SIDES, 1);
        model->ball = turn_outline(mesh, ball, LENGTH(ball), CAP_SIDES, 1);
        upload_mesh(model, gl, mesh);
        model->label = make_label(gl);
    }
    free(mesh);
    return built ? SB_OK : FAIL(error, SB_ERROR_MEMORY, "out of memory for the can and the hand");
}

void can_model_destroy(can_model *model, const GladGLContext *gl) {
    gl->DeleteVertexArrays(1, &model->vertices);
    gl->DeleteBuffers(2, model->buffers);
    gl->DeleteTextures(1, &model->label);
}
