# Laid over compose.yaml, this gives the server one NVIDIA GPU, and makes it unhealthy without it.
services:
  karat:
    environment:
      KARAT_REQUIRE_GPU: "1"
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu, compute, graphics, utility]
