import "keelson/patching"

securitycontext: {
	type:        "trait"
	description: "Sets the user, privileges and capabilities of containers."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	#Change: {
		patching.Target

		// +usage=Let a process gain more privileges than its parent
		allowPrivilegeEscalation: *false | bool
		// +usage=Give the container root's access to the node
		privileged: *false | bool
		// +usage=Mount the container's own file system read-only
		readOnlyRootFilesystem: *false | bool
		// +usage=Refuse to start as root
		runAsNonRoot: *true | bool
		// +usage=User ID to run as
		runAsUser?: int
		// +usage=Group ID to run as
		runAsGroup?: int
		// +usage=Linux capabilities to grant
		addCapabilities?: [...string]
		// +usage=Linux capabilities to take away
		dropCapabilities?: [...string]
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
			containers: [for match in changes.matches let change = match.change {
				name: match.current.name
				securityContext: {
					allowPrivilegeEscalation: change.allowPrivilegeEscalation
					privileged:               change.privileged
					readOnlyRootFilesystem:   change.readOnlyRootFilesystem
					runAsNonRoot:             change.runAsNonRoot
					if change.runAsUser != _|_ {runAsUser: change.runAsUser}
					if change.runAsGroup != _|_ {runAsGroup: change.runAsGroup}
					capabilities: {
						if change.addCapabilities != _|_ {add: change.addCapabilities}
						if change.dropCapabilities != _|_ {drop: change.dropCapabilities}
					}
				}
			}]
		}
	}).out
}
