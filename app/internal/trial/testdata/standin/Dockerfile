FROM scratch
# The program also answers to the names that the two health checks call.
COPY standin /bin/sh
COPY standin /bin/healthcheck.sh
CMD ["/bin/sh"]
