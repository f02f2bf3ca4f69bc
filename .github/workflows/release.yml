# Publishes the Debian packages and the images of a tag such as v0.1.0.
#
# THIS HAS NEVER BEEN RUN. actionlint checks it, and docs/install.md says which of its steps have been tried by hand.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    container:
      image: debian:bookworm
      # The tests make network namespaces of their own.
      options: --privileged --init
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - name: Check that the tag is the program's version
        run: grep -F "project(Lamplighter VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - run: git config --global --add safe.directory "$PWD" && ./dev test

  # A package needs the libraries of the Debian that it was built on.
  packages:
    needs: test
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        debian: ["12", "13"]
        architecture: [amd64, arm64]
    container: debian:${{ matrix.debian }}
    env:
      DEBIAN: ${{ matrix.debian }}
      ARCHITECTURE: ${{ matrix.architecture }}
    steps:
      - uses: actions/checkout@v4
      - run: ./dev package "$ARCHITECTURE"
      - name: Name the packages after their Debian
        run: |
          mkdir packages
          for file in build/*/lamplighter*.deb; do
            cp "$file" "packages/$(basename "$file" .deb)_debian$DEBIAN.deb"
          done
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.debian }}-${{ matrix.architecture }}
          path: packages
          if-no-files-found: error

  images:
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    strategy:
      matrix:
        include:
          - {suffix: "", context: .}
          - {suffix: -addon, context: build/addon}
    steps:
      - uses: actions/checkout@v4
      - run: plugin/packaging/addon/assemble build/addon
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - id: names
        uses: docker/metadata-action@v5
        with:
          images: ghcr.io/${{ github.repository }}${{ matrix.suffix }}
          tags: type=semver,pattern={{version}}
      - uses: docker/build-push-action@v6
        with:
          context: ${{ matrix.context }}
          platforms: linux/amd64,linux/arm64
          tags: ${{ steps.names.outputs.tags }}
          labels: ${{ steps.names.outputs.labels }}
          push: true

  release:
    needs: [packages, images]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: packages-*
          merge-multiple: true
      - name: Publish the packages with their checksums
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- *.deb >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag \
            --notes "CHANGELOG.md says what has changed, and how to upgrade." ./*.deb SHA256SUMS
