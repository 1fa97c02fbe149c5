# build OPTION... starts a virtual machine that suits a short run of the compiler.
build() {
	"$FLAVIUM_TOOLCHAIN/bin/java" -XX:+IgnoreUnrecognizedVMOptions -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData \
		-Xlog:disable -Xmx1g -Xss64m "$@"
}
