import (
	"keelson/health"
	"keelson/pods"
)

task: {
	type:        "component"
	description: "Work that runs once to completion: a Job named <app>-<component>."
	attributes: {
		workload: {
			type: "jobs.batch"
			definition: {apiVersion: "batch/v1", kind: "Job"}
		}
		status: health.Job
	}
}

template: {
	parameter: pods.JobParameters

	let pod = pods.Template & {ctx: context, params: parameter, takes: metadata: true}

	output: {
		apiVersion: "batch/v1"
		kind:       "Job"
		metadata: name: "\(context.appName)-\(context.name)"
		spec: {
			parallelism: parameter.count
			completions: parameter.count
			template: pod.out & {spec: restartPolicy: parameter.restart}
		}
	}
}
