# Builds the Debian package, and installs it in a small image. docs/install.md says how to run it.

# An image for arm64 is cross-built, which is many times as fast as compiling under emulation.
FROM --platform=$BUILDPLATFORM debian:bookworm-slim AS build
ARG TARGETARCH
WORKDIR /source
COPY . .
RUN ./dev package "$TARGETARCH" && mkdir /packages && cp build/*/lamplighter_*.deb /packages

# The Home Assistant add-on starts from this stage too.
FROM debian:bookworm-slim AS installed
COPY --from=build /packages/ /tmp/
# The user is made first, so that its number is known to whoever mounts a folder.
RUN groupadd --gid 8111 lamplighter \
 && useradd --uid 8111 --gid 8111 --no-create-home --home-dir /data --shell /usr/sbin/nologin lamplighter \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates tzdata /tmp/lamplighter_*.deb \
 && rm -rf /tmp/lamplighter_*.deb /var/lib/apt/lists/* /etc/lamplighter
EXPOSE 8111

FROM installed
RUN install -d -o lamplighter -g lamplighter -m 0750 /house /data
VOLUME ["/house", "/data"]
USER 8111:8111
# What follows the image's name in `docker run` is added to these options.
ENTRYPOINT ["lamplighter", "run", "/house", "--data", "/data", "--last-good", "--listen", "0.0.0.0:8111"]
