#include "net/machine.h"

#include <winsock2.h>

#include <aclapi.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <iphlpapi.h>
#include <sddl.h>
#include <stdio.h>
#include <sys/stat.h>

double machine_seconds(void) {
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
}

int machine_list_addresses(char addresses[MACHINE_MAX_ADDRESSES][MACHINE_ADDRESS_SIZE]) {
    MIB_IPADDRTABLE table[64];
    ULONG size = sizeof table;
    int count = 0;
    if (GetIpAddrTable(table, &size, FALSE) != NO_ERROR)
        return 0;
    const MIB_IPADDRROW *rows = table->table;
    for (DWORD i = 0; i < table->dwNumEntries && count < MACHINE_MAX_ADDRESSES; i++) {
        const uint8_t *parts = (const uint8_t *)&rows[i].dwAddr;
        if (parts[0] != 0 && parts[0] != 127 && !(rows[i].wType & MIB_IPADDR_DISCONNECTED))
            snprintf(addresses[count++], MACHINE_ADDRESS_SIZE, "%d.%d.%d.%d", parts[0], parts[1], parts[2], parts[3]);
    }
    return count;
}

bool machine_open(machine_file *file, const char *path, uint64_t *size) {
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
    errno = EACCES;
    // The owner has every right, and nobody inherits any from the folder.
    if (!ConvertStringSecurityDescriptorToSecurityDescriptorA("D:P(A;;FA;;;OW)", SDDL_REVISION_1,
                                                              &security.lpSecurityDescriptor, NULL))
        return false;
    HANDLE handle = CreateFileA(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, &security,
                                OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    LocalFree(security.lpSecurityDescriptor);
    file->descriptor = handle == INVALID_HANDLE_VALUE ? -1 : _open_osfhandle((intptr_t)handle, _O_BINARY);
    file->open = file->descriptor >= 0;
    *size = file->open ? (uint64_t)_filelengthi64(file->descriptor) : 0;
    return file->open;
}

void machine_close(machine_file *file) {
    if (file->open)
        _close(file->descriptor);
    file->open = false;
}

bool machine_read(const machine_file *file, uint64_t offset, void *bytes, size_t size) {
    errno = EIO; // for a file that ends too soon
    return _lseeki64(file->descriptor, (int64_t)offset, SEEK_SET) >= 0 &&
           _read(file->descriptor, bytes, (unsigned)size) == (int)size;
}

bool machine_write(const machine_file *file, uint64_t offset, const void *bytes, size_t size) {
    errno = ENOSPC; // for a write that stops short
    return _lseeki64(file->descriptor, (int64_t)offset, SEEK_SET) >= 0 &&
           _write(file->descriptor, bytes, (unsigned)size) == (int)size && _commit(file->descriptor) == 0;
}

bool machine_truncate(const machine_file *file, uint64_t size) {
    errno = _chsize_s(file->descriptor, (int64_t)size);
    return errno == 0;
}
