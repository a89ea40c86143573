import (
	"strings"
	"keelson/steps"
	"vela/builtin"
	"vela/kube"
)

"build-push-image": {
	type:        "workflow-step"
	description: "Builds an image in the cluster with kaniko, and pushes it."
}

template: {
	parameter: {
		// +usage=Image to push
		image: string
		// +usage=What to build: a git repository, or any context that kaniko takes
		context: string | {
			// +usage=Address of a git repository, such as github.com/org/repo
			git: string
			// +usage=Its branch
			branch: *"master" | string
		}
		// +usage=Path of the Dockerfile in the context
		dockerfile: *"./Dockerfile" | string
		// +usage=Platform to build for
		platform?: string
		// +usage=Build arguments, each as NAME=value
		buildArgs: [...string]
		// +usage=Secrets in the app's namespace
		credentials?: {
			// +usage=The token for git
			git?: {
				// +usage=Name of its Secret
				name: string
				// +usage=Its key
				key: string
			}
			// +usage=The Docker configuration for the registry
			image?: {
				// +usage=Name of its Secret
				name: string
				// +usage=Its key
				key: *".dockerconfigjson" | string
			}
		}
		// +usage=Image of kaniko
		kanikoExecutor: *"oamdev/kaniko-executor:v1.9.1" | string
		// +usage=Level of kaniko's log
		verbosity: *"info" | string
	}

	let SOURCE = parameter.context
	let LOGINS = parameter.credentials
	let NAME = "\(context.name)-\(context.stepSessionID)-kaniko"

	#kaniko: {
		name:  "kaniko"
		image: parameter.kanikoExecutor
		args: [
			if SOURCE.git == _|_ {"--context=\(SOURCE)"},
			if SOURCE.git != _|_ {"--context=git://\(strings.TrimPrefix(SOURCE.git, "git://"))#refs/heads/\(SOURCE.branch)"},
			"--dockerfile=\(parameter.dockerfile)",
			"--destination=\(parameter.image)",
			"--verbosity=\(parameter.verbosity)",
			if parameter.platform != _|_ {"--customPlatform=\(parameter.platform)"},
			for argument in parameter.buildArgs {"--build-arg=\(argument)"},
		]
		if LOGINS.git != _|_ {env: [{name: "GIT_TOKEN", valueFrom: secretKeyRef: LOGINS.git}]}
		if LOGINS.image != _|_ {volumeMounts: [{name: "registry", mountPath: "/kaniko/.docker"}]}
	}

	build: kube.#Apply & {
		$params: value: {
			apiVersion: "batch/v1"
			kind:       "Job"
			metadata: {name: NAME, namespace: context.namespace}
			spec: backoffLimit: 0
			spec: template: spec: {
				restartPolicy: "Never"
				containers: [#kaniko]
				if LOGINS.image != _|_ {
					volumes: [{
						name: "registry"
						secret: {secretName: LOGINS.image.name, items: [{key: LOGINS.image.key, path: "config.json"}]}
					}]
				}
			}
		}
	}

	let STATUS = build.$returns.value.status

	wait: builtin.#ConditionalWait & {
		$params: {
			continue: STATUS.succeeded != _|_ || STATUS.failed != _|_
			message:  "Waiting for the Job \(NAME) to build \(parameter.image)."
		}
	}

	check: steps.#Require & {
		$params: {
			holds:   STATUS.succeeded != _|_
			message: "The build has failed. See `kubectl -n \(context.namespace) logs job/\(NAME)`, and delete that Job to try again."
		}
	}
}
