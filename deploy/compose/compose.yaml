# In this folder:
#   echo "MYSQL_PASSWORD=$(openssl rand -hex 16)" > .env
#   docker compose up --detach
#   docker compose logs site     # open the set-up link
#   docker compose exec site blogrec fetch_model
# Other settings, such as BLOGREC_HOSTS, go in .env too.
name: blogrec

services:
  site:
    build:
      context: ../..
      dockerfile: deploy/compose/Dockerfile
    init: true
    restart: unless-stopped
    env_file: .env
    environment:
      DATABASE_URL: mysql://blogrec:${MYSQL_PASSWORD:?set it in .env}@mysql:3306/blogrec
      REDIS_URL: redis://redis:6379/0
      # A proxy on the host reaches the site from the network's gateway.
      BLOGREC_TRUSTED_PROXIES: 172.30.87.1,${BLOGREC_TRUSTED_PROXIES:-}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - home:/var/lib/blogrec
      - backups:/backups
    depends_on:
      mysql:
        condition: service_healthy
      redis:
        condition: service_healthy
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/healthz")
      start_period: 60s

  mysql:
    image: mysql:8.4
    # The binary log would keep every rebuilt index for 30 days.
    command: --innodb-buffer-pool-size=1G --skip-log-bin
    restart: unless-stopped
    environment:
      MYSQL_DATABASE: blogrec
      MYSQL_USER: blogrec
      MYSQL_PASSWORD: ${MYSQL_PASSWORD:?set it in .env}
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
    volumes:
      - mysql:/var/lib/mysql
    healthcheck:
      # Over TCP, which the image opens only after it has created the database.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1]
      interval: 5s
      start_period: 120s

  redis:
    image: redis:7.4
    restart: unless-stopped
    # Nothing in it needs to outlive a restart.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

networks:
  default:
    ipam:
      config:
        - subnet: 172.30.87.0/24
          gateway: 172.30.87.1

volumes:
  home:
  backups:
  mysql:
