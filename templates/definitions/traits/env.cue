import (
	"keelson/patching"
	"keelson/shapes"
)

env: {
	type:        "trait"
	description: "Sets or removes environment variables of containers."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	#Change: {
		patching.Target

		// +usage=Variables to set, by name
		env?: shapes.Strings
		// +usage=Drop all the variables that the container has
		replace: *false | bool
		// +usage=Names of variables to remove
		unset?: [...string]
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
				let given = {if match.change.env != _|_ {match.change.env}}
				let removed = {if match.change.unset != _|_ for key in match.change.unset {(key): true}}
				let kept = [if !match.change.replace if match.current.env != _|_ for variable in match.current.env {variable}]
				let keptNames = {for variable in kept {(variable.name): true}}

				name: match.current.name
				// +patchStrategy=replace
				env: [
					for variable in kept if removed[variable.name] == _|_ {
						if given[variable.name] == _|_ {variable}
						if given[variable.name] != _|_ {name: variable.name, value: given[variable.name]}
					},
					for key, text in given if keptNames[key] == _|_ if removed[key] == _|_ {name: key, value: text},
				]
			}]
		}
	}).out
}
