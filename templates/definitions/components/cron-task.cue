import (
	"keelson/health"
	"keelson/pods"
)

"cron-task": {
	type:        "component"
	description: "Work that runs on a schedule: a CronJob."
	attributes: {
		workload: {
			type: "cronjobs.batch"
			definition: {apiVersion: "batch/v1", kind: "CronJob"}
		}
		status: health.Schedule
	}
}

template: {
	parameter: {
		// +usage=When to run, in cron format, such as "0 3 * * *"
		schedule: string

		pods.JobParameters
		pods.MountParameters
		pods.HostParameters

		// +usage=What to do when a run is due and the last has not finished
		concurrencyPolicy: *"Allow" | "Forbid" | "Replace"
		// +usage=Start no new runs
		suspend: *false | bool
		// +usage=Seconds after its time that a missed run may still start
		startingDeadlineSeconds?: int
		// +usage=Number of successful Jobs to keep
		successfulJobsHistoryLimit: *3 | int
		// +usage=Number of failed Jobs to keep
		failedJobsHistoryLimit: *1 | int
		// +usage=Retries before a run has failed
		backoffLimit: *6 | int
		// +usage=Seconds that a run may take
		activeDeadlineSeconds?: int
		// +usage=Seconds after which a finished Job is deleted
		ttlSecondsAfterFinished?: int
	}

	let pod = pods.Template & {
		ctx:    context
		params: parameter
		takes: {metadata: true, mounts: true, hosts: true}
	}

	output: {
		if context.clusterVersion.minor >= 25 {apiVersion: "batch/v1"}
		if context.clusterVersion.minor < 25 {apiVersion: "batch/v1beta1"}
		kind: "CronJob"
		spec: {
			schedule:                   parameter.schedule
			concurrencyPolicy:          parameter.concurrencyPolicy
			suspend:                    parameter.suspend
			successfulJobsHistoryLimit: parameter.successfulJobsHistoryLimit
			failedJobsHistoryLimit:     parameter.failedJobsHistoryLimit
			if parameter.startingDeadlineSeconds != _|_ {startingDeadlineSeconds: parameter.startingDeadlineSeconds}
			jobTemplate: {
				metadata: pod.out.metadata
				spec: {
					parallelism:  parameter.count
					completions:  parameter.count
					backoffLimit: parameter.backoffLimit
					if parameter.activeDeadlineSeconds != _|_ {activeDeadlineSeconds: parameter.activeDeadlineSeconds}
					if parameter.ttlSecondsAfterFinished != _|_ {ttlSecondsAfterFinished: parameter.ttlSecondsAfterFinished}
					template: pod.out & {spec: restartPolicy: parameter.restart}
				}
			}
		}
	}
}
