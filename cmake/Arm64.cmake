# Cross-builds for arm64, with Debian's libraries for it installed beside this machine's own.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
set(ENV{PKG_CONFIG_LIBDIR} /usr/lib/aarch64-linux-gnu/pkgconfig:/usr/share/pkgconfig)
# GCC notes a change in calling conventions since its version 10, wherever a pair of floats is passed.
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
