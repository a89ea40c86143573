// Reaching a workload's pod and containers from a trait.
package patching

// Puts `podSpec` where the workload keeps its pod, which in a CronJob is one level deeper.
Pod: {
	workload: _
	podSpec: {...}

	out: {
		if workload.spec.jobTemplate == _|_ {spec: template: spec: podSpec}
		if workload.spec.jobTemplate != _|_ {spec: jobTemplate: spec: template: spec: podSpec}
	}
}

// The workload's containers, as earlier traits have left them.
Containers: {
	workload: _

	let direct = workload.spec.template.spec.containers
	let scheduled = workload.spec.jobTemplate.spec.template.spec.containers
	out: [
		if direct != _|_ for container in direct {container},
		if scheduled != _|_ for container in scheduled {container},
	]
}

Target: {
	// +usage=Container to change; outside a list, the component's own when left out
	containerName?: string
}

// For a trait that takes either one change or a list of them. Pairs each change with the
// container that it names.
Changes: {
	ctx:    _
	params: _
	// The schema of one change. It tells what the user wrote from what is a default.
	schema:   _
	listName: *"containers" | string

	let isList = params[listName] != _|_
	let present = (Containers & {workload: ctx.output}).out
	let wanted = [
		if !isList {name: *params.containerName | ctx.name, item: params},
		if isList for each in params[listName] if each.containerName != _|_ {name: each.containerName, item: each},
	]

	matches: [for each in wanted for container in present if container.name == each.name {
		current: container
		change:  each.item
	}]

	errs: [
		for each in wanted
		if len([for container in present if container.name == each.name {container}]) == 0 {
			"container \(each.name) not found"
		},
		if isList for index, each in params[listName] if each.containerName == _|_ {
			"\(listName)[\(index)] needs a containerName"
		},
		if isList for field, value in params if field != listName if value != _|_
		if [if schema[field] == _|_ {true}, value != schema[field]][0] {
			"\(field) has no effect beside \(listName): move it into an item of that list"
		},
	]
}
