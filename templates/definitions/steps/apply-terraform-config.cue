import (
	"vela/builtin"
	"vela/kube"
)

"apply-terraform-config": {
	type:        "workflow-step"
	description: "Applies a Terraform Configuration, and waits until the Terraform controller has made it available."
}

template: {
	parameter: {
		// +usage=The Terraform module
		source: {
			// +usage=The module, written out
			hcl?: string
			// +usage=Git repository of the module, if there is no hcl
			remote: *"https://github.com/kubevela-contrib/terraform-modules.git" | string
			// +usage=Folder of the module in that repository
			path?: string
		}
		// +usage=Values of the module's variables
		variable: {...}
		// +usage=The Secret that gets the module's outputs
		writeConnectionSecretToRef?: {
			// +usage=Its name
			name: string
			// +usage=Its namespace
			namespace: *context.namespace | string
		}
		// +usage=The Provider to use
		providerRef?: {
			// +usage=Its name
			name: string
			// +usage=Its namespace
			namespace: *context.namespace | string
		}
		// +usage=Region of the cloud
		region?: string
		// +usage=Environment of the Job that runs Terraform
		jobEnv?: {...}
		// +usage=Destroy the cloud resources when the Configuration is deleted
		deleteResource: *true | bool
		// +usage=Delete the Configuration even if they cannot be destroyed
		forceDelete: *false | bool
	}

	apply: kube.#Apply & {
		$params: value: {
			apiVersion: "terraform.core.oam.dev/v1beta2"
			kind:       "Configuration"
			metadata: {name: "\(context.name)-\(context.stepName)", namespace: context.namespace}
			spec: {
				for key, value in parameter if key != "source" {(key): value}
				if parameter.source.hcl != _|_ {hcl: parameter.source.hcl}
				if parameter.source.hcl == _|_ {parameter.source}
			}
		}
	}

	wait: builtin.#ConditionalWait & {
		$params: {
			continue: apply.$returns.value.status.apply.state == "Available"
			message:  "Waiting for the Terraform controller to make the Configuration available."
		}
	}
}
