services:
  serving:
    image: tensorflow/serving:2.15.1
    platform: linux/amd64
    command:
      - --model_config_file=/models/models.config
      - --model_config_file_poll_wait_seconds=60
      # The default of 30 s is too short for some requests near the size limit.
      - --rest_api_timeout_in_ms=300000
    # The server has no authentication, so only this machine can reach it.
    ports:
      - "127.0.0.1:8500:8500" # gRPC
      - "127.0.0.1:8501:8501" # REST
    volumes:
      - .:/models:ro
    restart: unless-stopped
