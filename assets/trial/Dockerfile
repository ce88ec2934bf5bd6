# The headless engine of docker-compose.yml. The context is the root of the checkout.
FROM golang:1.26 AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -o /nesso ./cmd/nesso

FROM debian:13-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /nesso /opt/nesso/nesso
COPY assets/trial/start.sh assets/trial/config.yaml /opt/nesso/
COPY assets/trial/as-owner.sh /usr/local/bin/nesso
RUN chmod -R a+rX /opt/nesso && chmod 755 /usr/local/bin/nesso
ENV NESSO_HOME=/data
CMD ["sh", "/opt/nesso/start.sh"]
