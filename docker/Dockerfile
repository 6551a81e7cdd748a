# Build it from the repository's root: docker build -f docker/Dockerfile -t karat .

# Any Debian 12 or Ubuntu 24.04, for any processor.
ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY dev ./
COPY cmake/packages.txt cmake/
RUN ./dev setup
COPY . .
RUN --mount=type=cache,target=/root/.cache/ccache ./dev package -G DEB

FROM ${BASE}
# NVIDIA's container runtime brings the Vulkan driver, but not the loader, nor the EGL and X11 libraries that the
# driver opens even without a display.
RUN --mount=type=bind,from=build,source=/src/build/release/packages,target=/packages \
    apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
       /packages/karat_*.deb ca-certificates libegl1 libvulkan1 libxext6 \
    && apt-get clean && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /work --shell /usr/sbin/nologin karat \
    && install -d -o karat -g karat /work

# The driver's Vulkan part comes only with "graphics". Which devices it sees is left to --gpus or to Kubernetes.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,graphics,utility
ENV KARAT_LISTEN=0.0.0.0:50051 KARAT_HEALTH=0.0.0.0:50052 KARAT_HTTP=0.0.0.0:8080 KARAT_METRICS=0.0.0.0:9464
EXPOSE 50051 50052 8080 9464

# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /work
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["karat", "health"]
ENTRYPOINT ["karat"]
CMD ["serve"]
