# The image that charts/keelson runs. See docs/chart.md.
ARG BASE=node:24-slim

FROM ${BASE} AS build
WORKDIR /opt/keelson
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM ${BASE}
WORKDIR /opt/keelson
COPY --from=build /opt/keelson/package.json /opt/keelson/oclif.manifest.json /opt/keelson/LICENSE ./
COPY --from=build /opt/keelson/node_modules node_modules
COPY --from=build /opt/keelson/bin bin
COPY --from=build /opt/keelson/lib lib
COPY --from=build /opt/keelson/templates templates
RUN ln -s /opt/keelson/bin/run.js /usr/local/bin/keelson

# A number, since the kubelet cannot tell from a name that the user is not root.
USER 1000:1000
WORKDIR /workspace
EXPOSE 8080
ENTRYPOINT ["keelson"]
