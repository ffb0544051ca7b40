#include "catalog/sentence.h"

#include <string.h>

static wp_status read_placeholder(const wp_yaml *node, char *inside, const wp_rule *rule,
                                  wp_phrase *phrase, wp_error *err)
{
    const char *name = strsep(&inside, ":");
    static const char *const shows[] = { "", "time", "bytes", "site" };
    while (phrase->show < WP_COUNT(shows) && strcmp(inside ? inside : "", shows[phrase->show]) != 0)
        phrase->show++;
    if (phrase->show == WP_COUNT(shows))
        return wp_yaml_fail(node, err, "in %s: write {%s}, {%s:time} or {%s:bytes}", rule->key,
                            name, name, name);
    for (uint32_t i = 0; i < rule->evidence_count; i++)
        if (strcmp(rule->evidence[i].name, name) == 0) {
            phrase->evidence = i;
            return WP_OK;
        }
    return wp_yaml_fail(node, err, "in %s: {%s} is not in the rule's 'evidence:'", rule->key, name);
}

wp_status wp_sentence_parse(wp_arena *arena, const wp_yaml *text, const wp_rule *rule,
                            wp_sentence *out, wp_error *err)
{
    WP_TRY(wp_yaml_expect(text, WP_YAML_SCALAR, "a sentence", err));
    size_t count = 1;
    for (const char *at = text->text; *at; at++)
        count += *at == '{';
    wp_phrase *phrases = wp_arena_alloc(arena, count, sizeof *phrases);
    char *rest = wp_arena_strdup(arena, text->text);
    if (!phrases || !rest)
        return wp_fail_memory(err);
    out->phrases = phrases;
    while (rest) {
        wp_phrase *phrase = &phrases[out->phrase_count++];
        *phrase = (wp_phrase){ strsep(&rest, "{"), WP_NONE, WP_SHOW_NUMBER };
        if (!rest)
            break;
        char *inside = strsep(&rest, "}");
        if (!rest)
            return wp_yaml_fail(text, err, "in %s: a '{' has no '}'", rule->key);
        WP_TRY(read_placeholder(text, inside, rule, phrase, err));
    }
    return WP_OK;
}
