/* Casts rays at one convex piece: planes, clipped by a sphere, with engraved faces.
   All vectors are in the piece's own frame. caster.py packs the structs, in this order. */
#include <math.h>
#include <stdint.h>

typedef struct { float x, y, z; } V;
typedef struct { V normal; float distance; V u, v; } Face;
typedef struct {
    V body, vein, inks[3]; /* Inks: one end, the bar, the other end. */
    float marble, grain, glitter, clear, gloss, polish, bevel, wear, engraving, level, pin, offset;
    float streak, flake, rim, sheen;
} Material;
typedef struct {
    V right, down, away, sky, lamp;
    float x, y, depth, scale, nearness, ambient, direct, radius;
} Shot;
typedef struct { const Face *faces; const uint8_t *reliefs; int count, marked, side; } Solid;

static inline float dot(V a, V b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline V times(V a, float k) { return (V){a.x * k, a.y * k, a.z * k}; }
static inline V along(V a, V b, float k) { return (V){a.x + b.x * k, a.y + b.y * k, a.z + b.z * k}; }
static inline V mix(V a, V b, float k) { return along(times(a, 1 - k), b, k); }
static inline V unit(V a) { return times(a, 1 / sqrtf(dot(a, a) + 1e-12f)); }
static inline float clamp(float a) { return a < 0 ? 0 : a > 1 ? 1 : a; }
static const V WHITE = {1, 1, 1};

static inline float hash(int x, int y, int z) {
    uint32_t h = x * 374761393u + y * 668265263u + z * 2246822519u;
    h = (h ^ h >> 13) * 1274126177u;
    return (h >> 8) / 16777216.f;
}

static float noise(V p, float grain, float offset) {
    p = along(times(p, grain), WHITE, offset + 200);
    int x = p.x, y = p.y, z = p.z;
    float a = p.x - x, b = p.y - y, c = p.z - z, sum = 0;
    for (int i = 0; i < 8; i++)
        sum += hash(x + (i & 1), y + (i >> 1 & 1), z + (i >> 2)) * (i & 1 ? a : 1 - a) *
               (i & 2 ? b : 1 - b) * (i & 4 ? c : 1 - c);
    return sum;
}

/* How deep a face is cut at p, from 0 to 1, and which way the cut slopes. */
static float relief(const Solid *s, int face, V p, V *slope) {
    *slope = (V){0, 0, 0};
    if (face < 0 || face >= s->marked) return 0;
    const Face *f = s->faces + face;
    float u = (dot(p, f->u) + 1) * s->side / 2 - .5f, v = (dot(p, f->v) + 1) * s->side / 2 - .5f;
    if (u < 0 || v < 0 || u >= s->side - 1 || v >= s->side - 1) return 0;
    int x = u, y = v;
    const uint8_t *t = s->reliefs + (face * s->side + y) * s->side + x;
    float a = u - x, b = v - y, t0 = t[0], t1 = t[1], t2 = t[s->side], t3 = t[s->side + 1];
    float du = (t1 - t0) * (1 - b) + (t3 - t2) * b, dv = (t2 - t0) * (1 - a) + (t3 - t1) * a;
    if (du || dv) *slope = along(times(unit(f->u), du / 64), unit(f->v), dv / 64);
    return ((t0 * (1 - a) + t1 * a) * (1 - b) + (t2 * (1 - a) + t3 * a) * b) / 255;
}

/* The body's colour, with the far faces and their marks showing through. */
static V through(const Solid *s, const Material *m, const Shot *c, V p, V ray, V normal, V body) {
    V bent = unit(along(ray, normal, -.55f)), slope;
    float far = 9;
    int face = 0;
    for (int i = 0; i < s->count; i++) {
        float facing = dot(s->faces[i].normal, bent);
        if (facing < 1e-4f) continue;
        float t = (s->faces[i].distance - dot(s->faces[i].normal, p)) / facing;
        if (t < far) far = t, face = i;
    }
    V inner = times(body, .35f + .9f * hash(face, m->offset, 0) +
                              .4f * clamp(-dot(s->faces[face].normal, c->lamp)));
    float ghost = clamp(2 * relief(s, face, along(p, bent, far), &slope));
    return mix(body, mix(inner, mix(m->inks[0], body, .55f), ghost * .75f), m->clear);
}

static V shade(const Solid *s, const Material *m, const Shot *c, int face, V p, V ray) {
    float reach = sqrtf(dot(p, p)), w = clamp(1 + (reach - c->radius) / m->bevel), total = w * w;
    V normal = times(p, total / reach), slope;
    for (int i = 0; i < s->count; i++) {
        w = 1 + (dot(s->faces[i].normal, p) - s->faces[i].distance) / m->bevel;
        if (w > 0) normal = along(normal, s->faces[i].normal, w * w), total += w * w;
    }
    normal = unit(normal);
    V colour = m->body;
    if (m->marble > 0) {
        V q = {p.x * m->streak, p.y, p.z};
        float swirl = noise(q, m->grain, m->offset + 2.5f * noise(q, m->grain * .7f, m->offset));
        colour = mix(colour, m->vein, m->marble * clamp((swirl - .42f) * 4));
    }
    if (m->clear > 0) colour = through(s, m, c, p, ray, normal, colour);
    V speck = along(times(p, m->flake), WHITE, 200);
    if (m->glitter > 0 && hash(speck.x, speck.y, speck.z) < m->glitter)
        colour = mix(colour, m->vein, .7f);
    colour = mix(colour, WHITE, m->wear * clamp(total - 1));
    colour = mix(colour, m->inks[0], m->rim * clamp(8 * (total - 1)));

    float cut = relief(s, face, p, &slope), ink = clamp((cut - m->level) * 5 + .5f);
    if (cut > 0) {
        float u = dot(p, s->faces[face].u), v = dot(p, s->faces[face].v);
        if (m->wear > .15f) ink *= 1 - m->wear * clamp(4 * noise(p, 16, m->offset) - 2);
        float shine = 1 + m->sheen * (2 * clamp(.5f + dot(slope, c->lamp)) - 1);
        colour = mix(colour, times(m->inks[u < -.09f ? 0 : u > .09f ? 2 : 1], shine), ink);
        normal = unit(along(normal, slope, m->engraving));
        if (u * u + v * v / 4 < m->pin * m->pin) colour = (V){.35f, .62f, .72f};
    }

    V mirror = along(ray, normal, -2 * dot(ray, normal));
    float lit = c->ambient * (.72f + .28f * dot(normal, c->sky)) + c->direct * clamp(dot(normal, c->lamp));
    float aim = clamp(dot(mirror, c->lamp)), glint = aim / (m->polish - m->polish * aim + aim);
    float room = clamp(3 * noise(along(mirror, p, .3f), 2, m->offset) - 1.4f);
    return along(times(colour, lit), WHITE, m->gloss * (glint * glint + .22f * room));
}

/* Draws the piece into a BGR picture, wherever it is nearer than `depths` says. */
void cast(const Solid *s, const Material *m, const Shot *c, float *picture, float *depths,
          int width, int height) {
    float span = c->radius * c->scale * (1 + c->nearness * c->radius) + 1;
    for (int y = fmaxf(0, c->y - span); y < fminf(height, c->y + span + 1); y++)
        for (int x = fmaxf(0, c->x - span); x < fminf(width, c->x + span + 1); x++) {
            V from = along(times(c->right, (x - c->x) / c->scale), c->down, (y - c->y) / c->scale);
            V ray = unit(along(c->away, from, c->nearness));
            float b = dot(from, ray), gap = b * b - dot(from, from) + c->radius * c->radius;
            if (gap < 0) continue;
            float in = -b - sqrtf(gap), out = -b + sqrtf(gap);
            int face = -1;
            for (int i = 0; i < s->count && in < out; i++) {
                float facing = dot(s->faces[i].normal, ray) + 1e-9f;
                float t = (s->faces[i].distance - dot(s->faces[i].normal, from)) / facing;
                if (facing > 0) out = t < out ? t : out;
                else if (t > in) in = t, face = i;
            }
            float depth = c->depth + in * c->scale;
            if (in >= out || depth > depths[y * width + x]) continue;
            depths[y * width + x] = depth;
            ((V *)picture)[y * width + x] = shade(s, m, c, face, along(from, ray, in), ray);
        }
}
