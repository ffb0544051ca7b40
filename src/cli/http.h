/* A small read-only HTTP server on a libevent loop, with limits that keep a slow or broken client
 * from holding anything for long. A connection serves one GET or HEAD. TLS and passwords are left
 * to a proxy. Opening one makes SIGPIPE harmless. */
#ifndef WP_CLI_HTTP_H
#define WP_CLI_HTTP_H

#include <event2/event.h>
#include <event2/http.h>
#include <stdbool.h>

#include "base/error.h"

enum {
    WP_HTTP_REQUEST_BYTES = 16 << 10,
    WP_HTTP_REQUEST_S = 5,    /* to send the whole request */
    WP_HTTP_REPLY_S = 120,    /* to take the whole reply */
    WP_HTTP_CONNECTIONS = 64, /* one more closes the oldest */
};

/* It must call wp_http_reply before it returns. `path` has no query, and is not decoded. */
typedef void wp_http_handler(struct evhttp_request *request, const char *path, void *argument);

typedef struct {
    const char *address; /* "PORT" on 127.0.0.1, "HOST:PORT" or "[IPv6]:PORT"; port 0 is any */
    wp_http_handler *handler;
    void *argument;

    /* On loopback, refuse a Host header that is not loopback's: a web page could otherwise read
     * the replies by pointing a name of its own at 127.0.0.1. */
    bool checks_host;
} wp_http_options;

typedef struct wp_http wp_http;

/* Serves while the caller runs `base`. Free it before the base. */
wp_status wp_http_open(struct event_base *base, const wp_http_options *options, wp_http **out,
                       wp_error *err);
void wp_http_free(wp_http *http);

/* "http://127.0.0.1:8050", with the port that was really bound. */
const char *wp_http_url(const wp_http *http);
bool wp_http_is_loopback(const wp_http *http);

/* Copies the body. Further headers go into evhttp_request_get_output_headers first. */
void wp_http_reply(struct evhttp_request *request, int code, const char *content_type,
                   const char *body, size_t length);

#endif
