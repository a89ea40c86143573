import (
	"keelson/patching"
	"keelson/probes"
)

"startup-probe": {
	type:        "trait"
	description: "Gives containers a check that must pass before their other probes begin."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	#Change: {
		patching.Target
		probes.Check

		// +usage=Check by the gRPC health protocol
		grpc?: {
			// +usage=Port to call
			port: probes.Port
			// +usage=Service to ask about
			service?: string
		}
		// +usage=Seconds that the container gets to stop after the probe has failed
		terminationGracePeriodSeconds?: int
	}

	parameter: close({
		#Change

		// +usage=Changes to several containers, in place of the other properties
		probes?: [...#Change]
	})

	let changes = patching.Changes & {ctx: context, params: parameter, schema: #Change, listName: "probes"}

	errs: changes.errs

	patch: (patching.Pod & {
		workload: context.output
		podSpec: {
			// +patchKey=name
			containers: [for match in changes.matches {
				name: match.current.name
				startupProbe: {for field, value in match.change if field != "containerName" {(field): value}}
			}]
		}
	}).out
}
