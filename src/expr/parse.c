/* A precedence-climbing parser that builds graph nodes as it goes.
 *
 * Nodes are shared and have no place of their own, so checks are made here, while the tokens are
 * at hand. For those that only the whole formula settles, the parser remembers the first name that
 * would be to blame, and forgets it when an aggregate or a reduction closes around it. */
#include "expr/parse.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/vec.h"
#include "expr/function.h"

/* Loosest first. As in Python, except that & and | bind like `and` and `or`. */
typedef enum { CONDITIONAL, OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, POWER } level;

typedef struct {
    const char *text;
    level level;
    wp_op op;
} infix;

static const infix infixes[] = {
    { "+", SUM, WP_OP_ADD },
    { "-", SUM, WP_OP_SUBTRACT },
    { "*", PRODUCT, WP_OP_MULTIPLY },
    { "/", PRODUCT, WP_OP_DIVIDE },
    { "//", PRODUCT, WP_OP_FLOOR_DIVIDE },
    { "%", PRODUCT, WP_OP_MOD },
    { "**", POWER, WP_OP_POWER },
    { "<", COMPARISON, WP_OP_LESS },
    { "<=", COMPARISON, WP_OP_LESS_EQUAL },
    { ">", COMPARISON, WP_OP_GREATER },
    { ">=", COMPARISON, WP_OP_GREATER_EQUAL },
    { "==", COMPARISON, WP_OP_EQUAL },
    { "!=", COMPARISON, WP_OP_NOT_EQUAL },
    { "and", AND, WP_OP_AND },
    { "&", AND, WP_OP_AND },
    { "or", OR, WP_OP_OR },
    { "|", OR, WP_OP_OR },
    { "if", CONDITIONAL, WP_OP_IF },
};

typedef struct {
    wp_token series;  /* outside any aggregate */
    wp_token channel; /* outside any reduction over channels */
} loose_names;

typedef struct {
    wp_parser *parser;
    const char *text;
    wp_token token;
    loose_names loose;
    wp_error *err;
} state;

/* For "%.*s". */
#define SHOWN(token) (int)wp_min((token).length, WP_FORMULA_MAX_NAME), (token).text

static void blame(state *s, wp_token token)
{
    s->parser->error_offset = (size_t)(token.text - s->text);
}

#define fail_at(s, token, ...) (blame(s, token), wp_fail((s)->err, WP_BAD_INPUT, __VA_ARGS__))

static wp_token take(state *s)
{
    wp_token token = s->token;
    s->token = wp_token_after(token);
    return token;
}

static bool take_if(state *s, const char *text)
{
    if (!wp_token_is(s->token, text))
        return false;
    take(s);
    return true;
}

static void say_expected(state *s, const char *expected)
{
    blame(s, s->token);
    if (wp_token_is(s->token, "^"))
        wp_error_set(s->err, "there is no operator ^; write ** for a power");
    else if (wp_token_is(s->token, "="))
        wp_error_set(s->err, "there is no operator =; write == to compare");
    else if (s->token.kind == WP_TOKEN_END)
        wp_error_set(s->err, "expected %s, but the formula ends", expected);
    else
        wp_error_set(s->err, "expected %s, found '%.*s'", expected, SHOWN(s->token));
}

#define fail_expected(s, expected) (say_expected(s, expected), WP_BAD_INPUT)

static wp_status expect(state *s, const char *text, const char *expected)
{
    return take_if(s, text) ? WP_OK : fail_expected(s, expected);
}

/* Every node passes through here, with the token that made it. */
static wp_status admit(state *s, wp_token token, const wp_node *node)
{
    if (node->height > WP_FORMULA_MAX_HEIGHT)
        return fail_at(s, token, "more than %d operations deep once its names are expanded",
                       WP_FORMULA_MAX_HEIGHT);
    if (node->size > WP_FORMULA_MAX_SIZE)
        return fail_at(s, token, "more than %d operations once its names are expanded",
                       WP_FORMULA_MAX_SIZE);
    if (s->parser->kind == WP_FORMULA_SERIES && node->aggregated)
        return fail_at(s, token,
                       "%.*s aggregates, but this formula gives the value of one dispatch; "
                       "the statistics are derived from that",
                       SHOWN(token));
    if (s->parser->kind == WP_FORMULA_CONSTANT && node->measured)
        return fail_at(s, token, "%.*s is measured, but only numbers and $variables may stand here",
                       SHOWN(token));
    if (node->per_dispatch && !s->loose.series.text)
        s->loose.series = token;
    if (node->per_channel && !s->loose.channel.text)
        s->loose.channel = token;
    return WP_OK;
}

static wp_status make(state *s, wp_token token, wp_node like, const wp_node **out)
{
    *out = wp_graph_add(s->parser->graph, like);
    return *out ? admit(s, token, *out) : wp_fail_memory(s->err);
}

static wp_status parse_level(state *s, level loosest, const wp_node **out);

static wp_status parse_number(state *s, const wp_node **out)
{
    wp_token token = take(s);
    double number;
    if (!wp_number_parse(token.text, token.length, &number))
        return fail_at(s, token, "'%.*s' is not a number", SHOWN(token));
    return make(s, token, (wp_node){ .op = WP_OP_NUMBER, .number = number }, out);
}

static wp_status parse_channel(state *s, int32_t *channel)
{
    uint64_t number;
    if (take_if(s, "c")) {
        *channel = WP_EACH_CHANNEL;
    } else if (wp_number_parse_u64(s->token.text, s->token.length, &number) &&
               number <= WP_FORMULA_MAX_CHANNEL) {
        *channel = (int32_t)number;
        take(s);
    } else {
        return fail_expected(s, "a channel's number, or c for each channel");
    }
    return expect(s, "]", "']'");
}

static wp_status fail_usage(state *s, wp_token name, const wp_function *function)
{
    return fail_at(s, name, "%s takes %s", function->name, function->usage);
}

/* The second and later arguments; `*out` comes in as the first. */
static wp_status parse_further(state *s, wp_token name, const wp_function *function,
                               const wp_node **out)
{
    do {
        wp_node like = { .op = function->with_two, .arg = { *out } };
        if (like.op == WP_OP_NUMBER)
            return fail_usage(s, name, function);
        WP_TRY(parse_level(s, CONDITIONAL, &like.arg[1]));
        if (like.op == WP_OP_QUANTILE) {
            const wp_node *fraction = like.arg[1];
            if (!fraction || fraction->op != WP_OP_NUMBER ||
                !(fraction->number >= 0 && fraction->number <= 1))
                return fail_usage(s, name, function);
            like.number = fraction->number;
            like.arg[1] = NULL;
        } else if (function->at_zero) {
            WP_TRY(make(s, name, (wp_node){ .op = WP_OP_NUMBER }, &like.arg[1]));
        }
        WP_TRY(make(s, name, like, out));
    } while (function->chains && take_if(s, ","));
    return wp_token_is(s->token, ",") ? fail_usage(s, name, function) : WP_OK;
}

static wp_status parse_call(state *s, wp_token name, const wp_function *function,
                            const wp_node **out)
{
    loose_names outside = s->loose;
    if (wp_token_is(s->token, ")"))
        return fail_usage(s, name, function);
    WP_TRY(parse_level(s, CONDITIONAL, out));
    bool alone = !take_if(s, ",");
    if (!alone)
        WP_TRY(parse_further(s, name, function, out));
    WP_TRY(expect(s, ")", "an operator or ')'"));
    if (alone) {
        wp_node like = { .op = function->with_one, .number = function->number, .arg = { *out } };
        if (like.op == WP_OP_NUMBER || (wp_op_is_over_channels(like.op) && !(*out)->per_channel))
            return fail_usage(s, name, function);
        WP_TRY(make(s, name, like, out));
    }
    if (!(*out)->per_dispatch)
        s->loose.series = outside.series;
    if (!(*out)->per_channel)
        s->loose.channel = outside.channel;
    return WP_OK;
}

static wp_status parse_name(state *s, const wp_node **out)
{
    wp_token token = take(s);
    if (token.length > WP_FORMULA_MAX_NAME)
        return fail_at(s, token, "a name of more than %d characters", WP_FORMULA_MAX_NAME);
    char name[WP_FORMULA_MAX_NAME + 1];
    memcpy(name, token.text, token.length);
    name[token.length] = '\0';

    bool variable = token.kind == WP_TOKEN_VARIABLE;
    if (!variable && take_if(s, "(")) {
        const wp_function *function = wp_function_find(token);
        if (function)
            return parse_call(s, token, function, out);
        blame(s, token);
        return wp_function_fail_unknown(name, s->err);
    }
    wp_reference reference = { name + variable, variable, WP_NO_CHANNEL };
    if (!variable && take_if(s, "["))
        WP_TRY(parse_channel(s, &reference.channel));
    blame(s, token);
    WP_TRY(s->parser->resolve(s->parser, reference, out, s->err));
    return admit(s, token, *out);
}

static const infix *infix_at(wp_token token)
{
    for (size_t i = 0; i < WP_COUNT(infixes); i++)
        if (wp_token_is(token, infixes[i].text))
            return &infixes[i];
    return NULL;
}

static bool is_free_name(wp_token token)
{
    static const char *const keywords[] = { "else", "not", "None", "c" };
    for (size_t i = 0; i < WP_COUNT(keywords); i++)
        if (wp_token_is(token, keywords[i]))
            return false;
    return token.kind == WP_TOKEN_NAME && !infix_at(token);
}

bool wp_formula_is_name(const char *text)
{
    wp_token token = wp_token_at(text);
    return is_free_name(token) && token.length == strlen(text) &&
           token.length <= WP_FORMULA_MAX_NAME;
}

static wp_status parse_operand(state *s, const wp_node **out)
{
    wp_token token = s->token;
    if (take_if(s, "(")) {
        WP_TRY(parse_level(s, CONDITIONAL, out));
        return expect(s, ")", "an operator or ')'");
    }
    if (take_if(s, "+"))
        return parse_level(s, SIGN, out);
    if (take_if(s, "-") || take_if(s, "not")) {
        bool sign = token.kind == WP_TOKEN_SYMBOL;
        wp_node like = { .op = sign ? WP_OP_NEGATE : WP_OP_NOT };
        WP_TRY(parse_level(s, sign ? SIGN : NOT, &like.arg[0]));
        return make(s, token, like, out);
    }
    if (take_if(s, "None"))
        return make(s, token, (wp_node){ .op = WP_OP_NUMBER, .number = NAN }, out);
    if (take_if(s, "c"))
        return make(s, token, (wp_node){ .op = WP_OP_CHANNEL }, out);
    if (token.kind == WP_TOKEN_NUMBER)
        return parse_number(s, out);
    if (token.kind == WP_TOKEN_VARIABLE || is_free_name(token))
        return parse_name(s, out);
    return fail_expected(s, "a number, a name or '('");
}

static bool is_none(const wp_node *node)
{
    return node->op == WP_OP_NUMBER && isnan(node->number);
}

static bool is_input(const wp_node *node, const char *name)
{
    return node->op == WP_OP_INPUT && !strcmp(node->name, name);
}

static bool is_truth(const wp_node *node)
{
    return (node->op >= WP_OP_LESS && node->op <= WP_OP_OR) || node->op == WP_OP_NOT ||
           node->op == WP_OP_KNOWN;
}

static wp_status make_binary(state *s, wp_token token, wp_op op, const wp_node *left,
                             const wp_node *right, const wp_node **out)
{
    /* Timestamps are too large for a double, so their difference is an input of its own. */
    if (op == WP_OP_SUBTRACT && is_input(left, "End_Timestamp") &&
        is_input(right, "Start_Timestamp"))
        return make(s, token,
                    (wp_node){ .op = WP_OP_INPUT, .name = "Duration", .channel = WP_NO_CHANNEL },
                    out);
    if ((op == WP_OP_EQUAL || op == WP_OP_NOT_EQUAL) && (is_none(left) || is_none(right))) {
        const wp_node *tested = is_none(left) ? right : left;
        WP_TRY(make(s, token, (wp_node){ .op = WP_OP_KNOWN, .arg = { tested } }, out));
        return op == WP_OP_NOT_EQUAL
                   ? WP_OK
                   : make(s, token, (wp_node){ .op = WP_OP_NOT, .arg = { *out } }, out);
    }
    /* On other numbers Python would work bit by bit, and give another result. */
    if ((*token.text == '&' || *token.text == '|') && !(is_truth(left) && is_truth(right)))
        return fail_at(s, token, "%c joins comparisons, as in (a > 0) %c (b > 0)", *token.text,
                       *token.text);
    return make(s, token, (wp_node){ .op = op, .arg = { left, right } }, out);
}

static wp_status parse_conditional(state *s, wp_token token, const wp_node **value)
{
    wp_node like = { .op = WP_OP_IF, .arg = { NULL, *value } };
    WP_TRY(parse_level(s, OR, &like.arg[0]));
    WP_TRY(expect(s, "else", "'else'"));
    WP_TRY(parse_level(s, CONDITIONAL, &like.arg[2]));
    return make(s, token, like, value);
}

static wp_status parse_operators(state *s, level loosest, const wp_node **out)
{
    WP_TRY(parse_operand(s, out));
    const wp_node *compared = NULL; /* the b of a < b, so that "< c" can go on from it */
    for (const infix *next; (next = infix_at(s->token)) && next->level >= loosest;) {
        wp_token token = take(s);
        if (next->op == WP_OP_IF)
            return parse_conditional(s, token, out);
        const wp_node *left = *out, *right;
        WP_TRY(parse_level(s, next->level == POWER ? SIGN : next->level + 1, &right));
        bool chained = compared && next->level == COMPARISON;
        WP_TRY(make_binary(s, token, next->op, chained ? compared : left, right, out));
        if (chained)
            WP_TRY(make_binary(s, token, WP_OP_AND, left, *out, out));
        compared = next->level == COMPARISON ? right : NULL;
    }
    return WP_OK;
}

/* Parses as far as operators bind at least as tightly as `loosest`. */
static wp_status parse_level(state *s, level loosest, const wp_node **out)
{
    if (s->parser->nesting >= WP_FORMULA_MAX_NESTING)
        return fail_at(s, s->token, "nested more than %d deep", WP_FORMULA_MAX_NESTING);
    s->parser->nesting++;
    wp_status status = parse_operators(s, loosest, out);
    s->parser->nesting--;
    return status;
}

wp_status wp_formula_parse(wp_parser *parser, const char *text, const wp_node **out, wp_error *err)
{
    state s = { .parser = parser, .text = text, .token = wp_token_at(text), .err = err };
    const wp_node *node;
    *out = NULL;
    WP_TRY(parse_level(&s, CONDITIONAL, &node));
    if (s.token.kind != WP_TOKEN_END)
        return fail_expected(&s, "an operator or the end");
    if (parser->kind == WP_FORMULA_SCALAR && node->per_dispatch)
        return fail_at(&s, s.loose.series,
                       "%.*s has a value for each dispatch, so it needs an aggregate around it, "
                       "such as AVG(...) or SUM(...)",
                       SHOWN(s.loose.series));
    if (!parser->channels && node->per_channel)
        return fail_at(&s, s.loose.channel,
                       "%.*s has a value for each channel; name one, or use SUM_CHANNELS(...)",
                       SHOWN(s.loose.channel));
    *out = node;
    return WP_OK;
}
