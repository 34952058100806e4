#include "net/machine.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

double machine_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int machine_list_addresses(char addresses[MACHINE_MAX_ADDRESSES][MACHINE_ADDRESS_SIZE]) {
    struct ifaddrs *list;
    int count = 0;
    if (getifaddrs(&list) != 0)
        return 0;
    for (const struct ifaddrs *item = list; item && count < MACHINE_MAX_ADDRESSES; item = item->ifa_next)
        if (item->ifa_addr && item->ifa_addr->sa_family == AF_INET &&
            (item->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING)
            inet_ntop(AF_INET, &((const struct sockaddr_in *)(const void *)item->ifa_addr)->sin_addr,
                      addresses[count++], MACHINE_ADDRESS_SIZE);
    freeifaddrs(list);
    return count;
}

bool machine_open(machine_file *file, const char *path, uint64_t *size) {
    struct stat status;
    file->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    file->open = file->descriptor >= 0;
    if (!file->open || fstat(file->descriptor, &status) != 0)
        return false;
    *size = (uint64_t)status.st_size;
    return true;
}

void machine_close(machine_file *file) {
    if (file->open)
        close(file->descriptor);
    file->open = false;
}

bool machine_read(const machine_file *file, uint64_t offset, void *bytes, size_t size) {
    errno = EIO; // for a file that ends too soon
    return pread(file->descriptor, bytes, size, (off_t)offset) == (ssize_t)size;
}

bool machine_write(const machine_file *file, uint64_t offset, const void *bytes, size_t size) {
    errno = ENOSPC; // for a write that stops short
    return pwrite(file->descriptor, bytes, size, (off_t)offset) == (ssize_t)size &&
           (fdatasync(file->descriptor) == 0 || errno == EINVAL);
}

bool machine_truncate(const machine_file *file, uint64_t size) {
    return ftruncate(file->descriptor, (off_t)size) == 0;
}
