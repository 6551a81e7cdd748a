# KARAT_TOKEN=... docker compose -f docker/compose.yaml up --build
# For an NVIDIA GPU, add: -f docker/compose.gpu.yaml
name: karat
services:
  karat:
    image: karat
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      KARAT_TOKEN: ${KARAT_TOKEN:?set it to a secret of your choice}
    # Without TLS the token travels in the clear, so only this machine may call.
    ports:
      - 127.0.0.1:50051:50051
      - 127.0.0.1:8080:8080
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 2g
    stop_grace_period: 25s
    restart: unless-stopped
