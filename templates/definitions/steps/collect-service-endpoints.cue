import (
	"vela/builtin"
	"vela/query"
)

"collect-service-endpoints": {
	type:        "workflow-step"
	description: "Waits for an address of an app, and gives it as value.endpoint and value.url."
}

template: {
	parameter: {
		// +usage=Name of the app; by default this one
		name: *context.name | string
		// +usage=Namespace; by default the app's
		namespace: *context.namespace | string
		// +usage=Only addresses of these components
		components?: [...string]
		// +usage=Only addresses with this port
		port?: int
		// +usage=Only addresses whose port has this name
		portName?: string
		// +usage=Only addresses that can be reached from outside the cluster
		outer: *false | bool
		// +usage=Scheme of the URL, in KubeVela's spelling
		protocal: *"http" | "https"
	}

	collect: query.#CollectServiceEndpoints & {
		$params: app: {
			name:      parameter.name
			namespace: parameter.namespace
			if parameter.components != _|_ {filter: components: parameter.components}
		}
	}

	outputs: endpoints: [
		for found in collect.$returns.list
		if (*parameter.port | found.endpoint.port) == found.endpoint.port
		if (*parameter.portName | found.endpoint.portName) == found.endpoint.portName
		if !(parameter.outer && found.endpoint.inner) {found},
	]

	wait: builtin.#ConditionalWait & {
		$params: {
			continue: len(outputs.endpoints) > 0
			message:  "Waiting for app \(parameter.namespace)/\(parameter.name) to have a matching endpoint."
		}
	}

	value: {
		endpoint: outputs.endpoints[0].endpoint
		url:      "\(parameter.protocal)://\(endpoint.host):\(endpoint.port)"
	}
}
