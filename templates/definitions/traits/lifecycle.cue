import (
	"keelson/patching"
	"keelson/probes"
)

lifecycle: {
	type:        "trait"
	description: "Gives every container hooks that run after it starts and before it stops."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	#Hook: {
		// +usage=Run a command in the container
		exec?: probes.Exec
		// +usage=Send an HTTP GET request
		httpGet?: probes.HttpGet & {scheme: *"HTTP" | "HTTPS"}
		// +usage=Open a TCP connection
		tcpSocket?: probes.TcpSocket
	}

	parameter: {
		// +usage=Hook that runs as soon as a container has been created
		postStart?: #Hook
		// +usage=Hook that runs before a container is told to stop
		preStop?: #Hook
	}

	// The list is open, so it also reaches containers that later traits add.
	patch: (patching.Pod & {
		workload: context.output
		podSpec: containers: [...{
			lifecycle: {
				if parameter.postStart != _|_ {postStart: parameter.postStart}
				if parameter.preStop != _|_ {preStop: parameter.preStop}
			}
		}]
	}).out
}
