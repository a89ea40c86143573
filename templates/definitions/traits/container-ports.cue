import (
	"keelson/network"
	"keelson/patching"
)

"container-ports": {
	type:        "trait"
	description: "Adds ports to containers, and binds ports to the node."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	#Change: {
		patching.Target

		// +usage=Ports to add, or to bind to the node if the container has them
		ports?: [...{
			// +usage=Port in the container
			containerPort: int
			// +usage=Transport protocol
			protocol: network.Protocol
			// +usage=Port on the node that leads to it
			hostPort?: int
			// +usage=Address on the node to bind to
			hostIP?: string
		}]
	}

	parameter: close({
		#Change

		// +usage=Changes to several containers, in place of the other properties
		containers?: [...#Change]
	})

	let changes = patching.Changes & {ctx: context, params: parameter, schema: #Change}

	errs: changes.errs

	patch: (patching.Pod & {
		workload: context.output
		podSpec: {
			// +patchKey=name
			containers: [for match in changes.matches {
				let given = [if match.change.ports != _|_ for port in match.change.ports {
					id:     "\(port.protocol)/\(port.containerPort)"
					fields: port
				}]
				let present = [if match.current.ports != _|_ for port in match.current.ports {
					id:     "\(*port.protocol | "TCP")/\(port.containerPort)"
					fields: port
				}]
				let presentIds = {for port in present {(port.id): true}}

				name: match.current.name
				// +patchStrategy=replace
				ports: [
					for port in present {
						let update = [for other in given if other.id == port.id {other.fields}, {}][0]
						for field, value in port.fields if update[field] == _|_ {(field): value}
						update
					},
					for port in given if presentIds[port.id] == _|_ {port.fields},
				]
			}]
		}
	}).out
}
