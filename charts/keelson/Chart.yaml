apiVersion: v2
name: keelson
description: Serves a cluster's dependency graph as a web page, a REST API and a WebSocket.
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [dependency-graph, blast-radius, topology]
