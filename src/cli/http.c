/* libevent 2.1 limits neither the number of connections nor a request's total time, so each
 * connection is given a place in a table here, with a timer. */
#include "cli/http.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/listener.h>
#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "base/text.h"
#include "base/vec.h"

enum { HTTP_FORBIDDEN = 403, HIGHEST_PORT = 65535 };

typedef struct {
    struct bufferevent *arriving; /* held until the loop comes round, and its connection exists */
    struct evhttp_connection *connection;
    struct event *timer;
    uint64_t number; /* in order of arrival; 0 for a free place */
} client;

struct wp_http {
    struct evhttp *server;
    wp_http_options options;
    client clients[WP_HTTP_CONNECTIONS];
    uint64_t arrivals;
    bool is_loopback;
    char url[NI_MAXHOST + NI_MAXSERV + 16];
};

static void forget(struct evhttp_connection *connection, void *argument)
{
    (void)connection;
    client *c = argument;
    event_del(c->timer);
    *c = (client){ .timer = c->timer };
}

/* libevent makes the connection the argument of the socket's callbacks. */
static void adopt(client *c)
{
    void *connection;
    bufferevent_getcb(c->arriving, NULL, NULL, NULL, &connection);
    bufferevent_decref(c->arriving);
    c->arriving = NULL;
    if (!(c->connection = connection)) {
        forget(NULL, c);
        return;
    }
    evhttp_connection_set_closecb(c->connection, forget, c);
    event_add(c->timer, &(struct timeval){ .tv_sec = WP_HTTP_REQUEST_S });
}

static void drop(client *c)
{
    if (c->arriving)
        adopt(c);
    if (c->connection)
        evhttp_connection_free(c->connection);
    forget(NULL, c);
}

static void on_timer(evutil_socket_t fd, short what, void *argument)
{
    (void)fd, (void)what;
    client *c = argument;
    if (c->arriving)
        adopt(c);
    else
        drop(c);
}

static struct bufferevent *on_arrival(struct event_base *base, void *argument)
{
    wp_http *http = argument;
    struct bufferevent *socket = bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE);
    if (!socket)
        return NULL;
    client *oldest = http->clients;
    for (client *c = http->clients; c < http->clients + WP_HTTP_CONNECTIONS; c++)
        if (c->number < oldest->number)
            oldest = c;
    drop(oldest);
    bufferevent_setwatermark(socket, EV_READ, 0, (size_t)2 * WP_HTTP_REQUEST_BYTES);
    bufferevent_incref(socket);
    oldest->arriving = socket;
    oldest->number = ++http->arrivals;
    event_active(oldest->timer, EV_TIMEOUT, 0);
    return socket;
}

static bool names_loopback(const char *host)
{
    return !host || strcasecmp(host, "localhost") == 0 || strcmp(host, "[::1]") == 0 ||
           strcmp(host, "::1") == 0 ||
           (wp_text_starts(host, "127.") && !host[strspn(host, "0123456789.")]);
}

static void on_request(struct evhttp_request *request, void *argument)
{
    static const char refusal[] = "This server answers only to localhost.\n";
    wp_http *http = argument;
    for (client *c = http->clients; c < http->clients + WP_HTTP_CONNECTIONS; c++)
        if (c->connection == evhttp_request_get_connection(request))
            event_add(c->timer, &(struct timeval){ .tv_sec = WP_HTTP_REPLY_S });
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    if (http->options.checks_host && http->is_loopback &&
        !names_loopback(evhttp_request_get_host(request)))
        wp_http_reply(request, HTTP_FORBIDDEN, "text/plain", refusal, strlen(refusal));
    else
        http->options.handler(request, path && *path ? path : "/", http->options.argument);
}

void wp_http_reply(struct evhttp_request *request, int code, const char *content_type,
                   const char *body, size_t length)
{
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    bool has_body = evhttp_request_get_command(request) != EVHTTP_REQ_HEAD;
    if (evhttp_add_header(headers, "Content-Type", content_type) ||
        evhttp_add_header(headers, "X-Content-Type-Options", "nosniff") ||
        evhttp_add_header(headers, "Connection", "close") ||
        (has_body && evbuffer_add(evhttp_request_get_output_buffer(request), body, length)))
        evhttp_send_error(request, HTTP_INTERNAL, NULL);
    else
        evhttp_send_reply(request, code, NULL, NULL);
}

static wp_status resolve(const char *address, struct addrinfo **out, wp_error *err)
{
    const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : address;
    char host[NI_MAXHOST] = "127.0.0.1";
    int bracket = *address == '[' && colon && colon[-1] == ']';
    if (colon)
        snprintf(host, sizeof host, "%.*s", (int)(colon - address) - 2 * bracket,
                 address + bracket);
    uint64_t number;
    if (!wp_number_parse_u64(port, strlen(port), &number) || number > HIGHEST_PORT || !*host ||
        (!bracket && strchr(host, ':')))
        return wp_fail(err, WP_BAD_USAGE,
                       "'%s' is no address to listen on; write PORT for this machine alone, "
                       "0.0.0.0:PORT for every network, or [::1]:PORT",
                       address);
    struct addrinfo hints = { .ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM };
    int fault = getaddrinfo(host, port, &hints, out);
    return fault ? wp_fail(err, WP_IO, "cannot listen on %s: %s", address, gai_strerror(fault))
                 : WP_OK;
}

static wp_status name_socket(wp_http *http, evutil_socket_t fd, wp_error *err)
{
    struct sockaddr_storage bound = { 0 };
    socklen_t size = sizeof bound;
    char host[NI_MAXHOST], port[NI_MAXSERV];
    if (getsockname(fd, (struct sockaddr *)&bound, &size) ||
        getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV))
        return wp_fail_errno(err, "cannot tell the address of %s", http->options.address);
    bool six = bound.ss_family == AF_INET6;
    snprintf(http->url, sizeof http->url, "http://%s%s%s:%s", six ? "[" : "", host, six ? "]" : "",
             port);
    http->is_loopback = names_loopback(host);
    return WP_OK;
}

static wp_status listen_on(wp_http *http, struct event_base *base, wp_error *err)
{
    struct addrinfo *found;
    WP_TRY(resolve(http->options.address, &found, err));
    struct evconnlistener *listener = evconnlistener_new_bind(
        base, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE, -1,
        found->ai_addr, (int)found->ai_addrlen);
    wp_status status =
        listener ? WP_OK : wp_fail_errno(err, "cannot listen on %s", http->options.address);
    freeaddrinfo(found);
    WP_TRY(status);
    if (evhttp_bind_listener(http->server, listener))
        return name_socket(http, evconnlistener_get_fd(listener), err);
    evconnlistener_free(listener);
    return wp_fail_memory(err);
}

/* Unlike SIG_IGN, a handler is not passed on to the programs that we start. */
static void ignore(int number)
{
    (void)number;
}

static wp_status set_up(wp_http *http, struct event_base *base, wp_error *err)
{
    for (client *c = http->clients; c < http->clients + WP_HTTP_CONNECTIONS; c++)
        if (!(c->timer = evtimer_new(base, on_timer, c)))
            return wp_fail_memory(err);
    if (!(http->server = evhttp_new(base)))
        return wp_fail_memory(err);
    evhttp_set_allowed_methods(http->server, EVHTTP_REQ_GET | EVHTTP_REQ_HEAD);
    evhttp_set_max_headers_size(http->server, WP_HTTP_REQUEST_BYTES);
    evhttp_set_max_body_size(http->server, 0);
    evhttp_set_bevcb(http->server, on_arrival, http);
    evhttp_set_gencb(http->server, on_request, http);
    signal(SIGPIPE, ignore);
    return listen_on(http, base, err);
}

wp_status wp_http_open(struct event_base *base, const wp_http_options *options, wp_http **out,
                       wp_error *err)
{
    if (!(*out = calloc(1, sizeof **out)))
        return wp_fail_memory(err);
    (*out)->options = *options;
    wp_status status = set_up(*out, base, err);
    if (status != WP_OK) {
        wp_http_free(*out);
        *out = NULL;
    }
    return status;
}

void wp_http_free(wp_http *http)
{
    if (!http)
        return;
    for (client *c = http->clients; c < http->clients + WP_HTTP_CONNECTIONS && c->timer; c++) {
        drop(c);
        event_free(c->timer);
    }
    if (http->server)
        evhttp_free(http->server);
    free(http);
}

const char *wp_http_url(const wp_http *http)
{
    return http->url;
}

bool wp_http_is_loopback(const wp_http *http)
{
    return http->is_loopback;
}
