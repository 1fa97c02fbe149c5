/* Makes system calls that a shell cannot, and prints what came of each. */
#define _GNU_SOURCE
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void report(const char *name, long result) {
	printf("%s: %s\n", name, result >= 0 ? "done" : errno == EPERM ? "EPERM" : errno == ENOSYS ? "ENOSYS" :
		errno == EAFNOSUPPORT ? "EAFNOSUPPORT" : strerror(errno));
}

static long parent_only(long pid) {
	if (pid == 0) _exit(0);
	return pid;
}

static long with_clone(long flags) { return parent_only(syscall(SYS_clone, flags | SIGCHLD, 0, 0, 0, 0)); }

static long with_clone3(uint64_t flags) {
	uint64_t args[8] = {flags, 0, 0, 0, SIGCHLD};
	return parent_only(syscall(SYS_clone3, args, sizeof args));
}

int main(int argc, char **argv) {
	if (argc == 2 && !strcmp(argv[1], "sibling")) {
		report("sibling", with_clone(CLONE_PARENT));
		return 0;
	}
	report("clone3", with_clone3(0));
	report("clone3 with a user namespace", with_clone3(CLONE_NEWUSER));
	report("clone with a user namespace", with_clone(CLONE_NEWUSER));
	report("unshare", unshare(CLONE_NEWUSER));
	report("unix socket", socket(AF_UNIX, SOCK_STREAM, 0));
	report("inet socket", socket(AF_INET, SOCK_STREAM, 0));
	report("vsock socket", socket(AF_VSOCK, SOCK_STREAM, 0));
	uint64_t ring[15] = {0};
	report("io_uring", syscall(SYS_io_uring_setup, 1, ring));
	report("add_key", syscall(SYS_add_key, "user", "note", "x", 1, -2));
	if (setuid(0) == 0) puts("became root");
#ifdef __x86_64__
	int status;
	pid_t child = fork();
	if (child == 0) {
		long call = 20; /* getpid */
		__asm__ volatile("int $0x80" : "+a"(call) : : "r8", "r9", "r10", "r11");
		_exit(0);
	}
	if (waitpid(child, &status, 0) < 0 || !WIFSIGNALED(status)) puts("made a 32-bit call");
#endif
	return 0;
}
