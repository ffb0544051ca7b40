/* Stands in for libhsa-runtime64. Like the real one, it finds the SDK among the global symbols. */
#include <dlfcn.h>
#include <string.h>

enum { OUT_OF_RESOURCES = 0x1008 };

__attribute__((visibility("default"))) int hsa_init(void);

int hsa_init(void)
{
    int (*announce)(void);
    void *address = dlsym(RTLD_DEFAULT, "standin_runtime_started");
    memcpy(&announce, &address, sizeof address);
    return address && !announce() ? OUT_OF_RESOURCES : 0;
}
