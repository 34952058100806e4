#include "import/words.h"

#include <float.h>
#include <math.h>

bool words_next_line(words *text, words *line) {
    if (text->at == text->end)
        return false;
    line->at = text->at;
    while (text->at < text->end && *text->at != '\n' && *text->at != '\r')
        text->at++;
    line->end = text->at;
    if (words_length(*text) >= 2 && text->at[0] == '\r' && text->at[1] == '\n')
        text->at++;
    text->at += text->at < text->end;
    return true;
}

static bool is_blank(char c) {
    return (unsigned char)c <= ' ';
}

words words_next(words *line) {
    while (line->at < line->end && is_blank(*line->at))
        line->at++;
    const char *start = line->at;
    while (line->at < line->end && !is_blank(*line->at))
        line->at++;
    return (words){start, line->at};
}

words words_trim(words text) {
    while (text.at < text.end && is_blank(*text.at))
        text.at++;
    while (text.at < text.end && is_blank(text.end[-1]))
        text.end--;
    return text;
}

static int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool words_equal(words word, const char *text) {
    for (; word.at < word.end && *text; word.at++, text++)
        if (lower_case(*word.at) != lower_case(*text))
            return false;
    return word.at == word.end && !*text;
}

// Takes either character.
static bool take(words *word, char one, char other) {
    bool found = word->at < word->end && (*word->at == one || *word->at == other);
    word->at += found;
    return found;
}

static double take_sign(words *word) {
    return take(word, '+', '-') && word->at[-1] == '-' ? -1 : 1;
}

// Returns how many digits there were. `scale` gets 10 to that power, if it is not NULL.
static int take_digits(words *word, double *value, double *scale) {
    int count = 0;
    for (*value = 0; word->at < word->end && *word->at >= '0' && *word->at <= '9'; word->at++, count++) {
        if (scale && *scale > 1e100)
            continue;
        *value = *value * 10 + (*word->at - '0');
        if (scale)
            *scale *= 10;
    }
    return count;
}

bool words_number(words word, bool single, double *number) {
    double sign = take_sign(&word), whole, fraction = 0, scale = 1, exponent = 0;
    if (words_equal(word, "nan") || words_equal(word, "inf") || words_equal(word, "infinity")) {
        *number = words_equal(word, "nan") ? NAN : sign * INFINITY;
        return true;
    }
    int digits = take_digits(&word, &whole, NULL);
    if (take(&word, '.', ','))
        digits += take_digits(&word, &fraction, &scale);
    if (take(&word, 'e', 'E')) {
        double exponent_sign = take_sign(&word);
        if (take_digits(&word, &exponent, NULL) == 0)
            return false;
        exponent *= exponent_sign;
    }
    if (single && whole < FLT_MAX && fabs(exponent) < 30)
        *number = sign * (((float)whole + (float)(fraction / scale)) * (exponent != 0 ? powf(10, (float)exponent) : 1));
    else
        *number = sign * (whole + fraction / scale) * (exponent != 0 ? pow(10, exponent) : 1);
    return digits > 0 && word.at == word.end;
}
