# A Worker names its queues inside URLs, which a field path cannot take apart.
package kubeatlas.rules.workers.queues

worker := {"kind": "Worker", "namespace": input.metadata.namespace, "name": input.metadata.name}

# queue://NAME or queue://NAME.NAMESPACE, with any options after a question mark
derive contains {"type": "CONSUMES", "from": worker, "to": queue(host)} if {
	some url in input.spec.consumes
	startswith(url, "queue://")
	host := split(trim_prefix(url, "queue://"), "?")[0]
}

queue(host) := {"kind": "Queue", "namespace": namespace, "name": name} if {
	[name, namespace] := split(host, ".")
} else := {"kind": "Queue", "namespace": worker.namespace, "name": host}
