# The trial's database and EspoCRM. Nesso embeds this file, and docker-compose.yml at the root extends it.
# Nesso generates its own passwords; the defaults below serve only a start by hand.
# The order of starting is left to those two, because Compose 1 cannot extend a service that has depends_on.
services:
  database:
    image: mariadb:11.4.8
    restart: unless-stopped
    environment:
      MARIADB_ROOT_PASSWORD: ${NESSO_TRIAL_ROOT_PASSWORD:-nesso-trial-root}
      MARIADB_DATABASE: espocrm
      MARIADB_USER: espocrm
      MARIADB_PASSWORD: ${NESSO_TRIAL_DATABASE_PASSWORD:-nesso-trial-database}
    volumes:
      - database:/var/lib/mysql
    healthcheck:
      test: [CMD, healthcheck.sh, --connect, --innodb_initialized]
      interval: 5s
      timeout: 10s
      start_period: 5m
      retries: 12

  espo:
    image: espocrm/espocrm:10.0.3
    restart: unless-stopped
    environment:
      ESPOCRM_DATABASE_PLATFORM: Mysql
      ESPOCRM_DATABASE_HOST: database
      ESPOCRM_DATABASE_NAME: espocrm
      ESPOCRM_DATABASE_USER: espocrm
      ESPOCRM_DATABASE_PASSWORD: ${NESSO_TRIAL_DATABASE_PASSWORD:-nesso-trial-database}
      # The image sets the password of "admin", whatever name is given here.
      ESPOCRM_ADMIN_USERNAME: admin
      ESPOCRM_ADMIN_PASSWORD: ${NESSO_TRIAL_ADMIN_PASSWORD:-nesso-trial}
      ESPOCRM_SITE_URL: http://127.0.0.1:${NESSO_TRIAL_PORT:-8080}
      ESPOCRM_LANGUAGE: ${NESSO_TRIAL_LOCALE:-en_US}
      ESPOCRM_TIME_ZONE: Europe/Rome
      ESPOCRM_DATE_FORMAT: DD/MM/YYYY
      ESPOCRM_WEEK_START: "1"
    ports:
      - 127.0.0.1:${NESSO_TRIAL_PORT:-8080}:80
    # One volume on /var/www/html would make the image skip its installation.
    volumes:
      - espo-data:/var/www/html/data
      - espo-custom:/var/www/html/custom
      - espo-client:/var/www/html/client/custom
    healthcheck:
      # Apache starts only after the installation. Espo's own app-check would also fail in maintenance mode, or with cron off.
      test: [CMD-SHELL, "curl -fsS --noproxy 127.0.0.1 -o /dev/null http://127.0.0.1/"]
      interval: 5s
      timeout: 20s
      start_period: 10m
      retries: 12

volumes:
  database:
  espo-data:
  espo-custom:
  espo-client:
