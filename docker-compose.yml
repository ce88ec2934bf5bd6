# The trial without the window: a database, EspoCRM at http://127.0.0.1:8080 (admin, nesso-trial) and Nesso,
# which prepares that Espo and watches assets/trial/drop. See docs/trial.md.
services:
  database:
    extends: {file: assets/trial/services.yml, service: database}

  espo:
    extends: {file: assets/trial/services.yml, service: espo}
    depends_on:
      database: {condition: service_healthy}

  nesso:
    build: {context: ., dockerfile: assets/trial/Dockerfile}
    restart: unless-stopped
    environment:
      NESSO_TRIAL_ADMIN_PASSWORD: ${NESSO_TRIAL_ADMIN_PASSWORD:-nesso-trial}
      LANG: ${NESSO_TRIAL_LOCALE:-en_US}.UTF-8
      TZ: Europe/Rome
      # Docker hands its own proxy settings to every container.
      NO_PROXY: espo
    volumes:
      - nesso:/data
      - ${NESSO_TRIAL_FOLDER:-./assets/trial/drop}:/drop
    depends_on:
      espo: {condition: service_healthy}

volumes:
  database:
  espo-data:
  espo-custom:
  espo-client:
  nesso:
