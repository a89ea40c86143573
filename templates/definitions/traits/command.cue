import (
	"list"
	"keelson/patching"
)

command: {
	type:        "trait"
	description: "Changes the command and arguments of containers."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	#Change: {
		patching.Target

		// +usage=Command to run, in place of the present one
		command?: [...string]
		// +usage=Arguments, in place of the present ones
		args?: [...string]
		// +usage=Arguments to append unless they are there; not beside args
		addArgs?: [...string]
		// +usage=Arguments to remove; not beside args
		delArgs?: [...string]
	}

	parameter: close({
		#Change

		// +usage=Changes to several containers, in place of the other properties
		containers?: [...#Change]
	})

	let changes = patching.Changes & {ctx: context, params: parameter, schema: #Change}

	errs: [
		for message in changes.errs {message},
		for match in changes.matches if match.change.args != _|_
		if match.change.addArgs != _|_ || match.change.delArgs != _|_ {
			"cannot set addArgs/delArgs and args at the same time"
		},
	]

	patch: (patching.Pod & {
		workload: context.output
		podSpec: {
			// +patchKey=name
			containers: [for match in changes.matches {
				let change = match.change
				let initial = [if change.args != _|_ {change.args}, if match.current.args != _|_ {match.current.args}, []][0]
				let added = [if change.addArgs != _|_ for arg in change.addArgs if !list.Contains(initial, arg) {arg}]
				let removed = [if change.delArgs != _|_ for arg in change.delArgs {arg}]

				name: match.current.name
				if change.command != _|_ {
					// +patchStrategy=replace
					command: change.command
				}

				// +patchStrategy=replace
				args: [for arg in list.Concat([initial, added]) if !list.Contains(removed, arg) {arg}]
			}]
		}
	}).out
}
