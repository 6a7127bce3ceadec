// Loops, indices and functions that some target emulates. The test also compiles this as C++, for the expected values.
// `count` and `table` are uniforms.

struct Pair { float a; float b[2]; };

float find_first_above(float limit) {
    for (int i = 0; i < 4; ++i) {
        if (table[i] > limit) return float(i) * 0.25f;
    }
    return 1.0f;
}

vec4 test_loops(float t) {
    vec4 r = vec4(0.0f);
    for (int i = 0; i < count; ++i) r.x += table[i] * 0.3f;
    float x = 0.03f;
    while (x < t) x *= 1.5f;
    r.y = x * 0.5f;
    int n = 0;
    do {
        n += 2;
    } while (n < count * 3);
    r.z = float(n) / 16.0f;
    int k;
    for (k = 3; k >= 0; --k) {
        if (table[k] < t) break;
    }
    r.w = float(k + 1) / 4.0f;
    return r;
}

vec4 test_jumps(float t) {
    vec4 r = vec4(0.0f);
    float weight = 0.4f;
    for (int i = 0; i < 4; ++i, weight *= 0.5f) {
        if (i == 1) continue;
        r.x += weight;
        for (int j = 0; j <= i; ++j) r.y += table[j] * 0.1f;
    }
    for (int i = 0; i < 6; ++i) {
        switch (i + count) {
            case 3: r.z += 0.1f;
            case 4: r.z += 0.2f; break;
            case 6: continue;
            default: r.z += 0.01f;
        }
        r.z += 0.03f;
    }
    r.w = find_first_above(t);
    return r;
}

vec4 test_steps(float t) {
    vec4 r = vec4(0.3f, 0.0f, 0.0f, 0.0f);
    for (int i = 0; i < count; ++i) r.x = r.x * t + 0.2f;
    int iteration_count = 0;
    for (int i = 0; i < 4; ++i, ++iteration_count) r.y += table[i] * 0.2f;
    r.z = float(iteration_count) / 8.0f;
    int last;
    for (last = 0; last < 3; ++last) r.w += 0.1f;
    r.w += float(last) * 0.1f;
    return r;
}

vec4 test_indices(float t) {
    const float kernel[4] = {0.1f, 0.6f, 0.3f, 0.9f};
    int index = int(t * 4.0f);
    float copy[4] = {t, 0.2f, 0.4f, 0.8f};
    copy[index] = 0.5f;
    Pair pair = {t, {0.7f, t * t}};
    Pair other = pair;
    vec4 r = vec4(kernel[index], table[3 - index], copy[count - 1], other.b[index / 2]);
    r[index] = r[3 - index] * 0.5f;
    return r;
}

vec4 test_integers(float t) {
    int n = int(t * 16.0f) - 8;
    return vec4(float(clamp(n, -3, count) + 3), float(min(abs(n), 5) + sign(n) + 1), float(max(n, 0) % count), float((n + 8) / count)) / 8.0f;
}

vec4 test_matrices(float t) {
    mat2 a = mat2(2.0f, t, 0.5f, 1.5f);
    mat3 b = mat3(2.0f, t, 0.1f, 0.3f, 1.5f, 0.2f, t, 0.4f, 3.0f);
    mat4 c = mat4(2.0f, t, 0.1f, 0.0f, 0.3f, 1.5f, 0.2f, t, t, 0.4f, 3.0f, 0.5f, 0.6f, 0.0f, 0.7f, 1.0f);
    return vec4(inverse(a)[0][1] + 0.5f, inverse(b)[2][0] + determinant(b) * 0.05f, inverse(c)[3][0] + inverse(c)[1][3] * 0.3f + 0.7f,
                transpose(b)[0][1] + outerProduct(vec2(t, 0.5f), vec2(0.2f, 0.4f))[1][0]);
}

vec4 test_flow(int band, float t) {
    float x = t * 4.0f - 2.0f;
    float halves = floor(t * 8.0f) * 0.5f - 2.0f;
    float whole;
    float fraction = modf(x, whole);
    if (band == 0) return test_loops(t);
    if (band == 1) return test_jumps(t);
    if (band == 2) return test_indices(t);
    if (band == 3) return test_integers(t);
    if (band == 4) return test_matrices(t);
    if (band == 5) return vec4(tanh(x * 30.0f) * 0.5f + 0.5f, sinh(x) * 0.1f + 0.5f, cosh(x) * 0.2f, tanh(x) * 0.5f + 0.5f);
    if (band == 6) return vec4(asinh(x) * 0.3f + 0.5f, acosh(t + 1.0f) * 0.5f, atanh(x * 0.4f) * 0.4f + 0.5f, mod(x, 0.7f));
    if (band == 7) return vec4(trunc(x), roundEven(halves), fraction, whole + round(x)) * 0.125f + 0.5f;
    if (band == 8) return test_steps(t);
    return vec4(0.0f);
}
