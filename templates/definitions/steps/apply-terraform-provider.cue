import (
	"vela/builtin"
	"vela/config"
	"vela/kube"
)

"apply-terraform-provider": {
	type:        "workflow-step"
	description: "Stores the credentials for a cloud as a config, and waits until the Provider that it makes is ready."
}

template: {
	parameter: {
		// +usage=The cloud; the config template terraform-TYPE must be installed
		type: *"azure" | "alibaba" | "aws" | "baidu" | "ec" | "gcp" | "tencent" | "ucloud"
		// +usage=Name of the Provider
		name: *"\(type)-provider" | string
		// +usage=Region, for every cloud but azure and ec
		region?: string
		// +usage=For alibaba, aws and baidu
		accessKey?: string
		// +usage=For alibaba, aws, baidu and tencent
		secretKey?: string
		// +usage=Session token, for aws
		token: *"" | string
		// +usage=For azure
		subscriptionID?: string
		// +usage=For azure
		tenantID?: string
		// +usage=For azure
		clientID?: string
		// +usage=For azure
		clientSecret?: string
		// +usage=For ec
		apiKey: *"" | string
		// +usage=For gcp
		credentials?: string
		// +usage=For gcp
		project?: string
		// +usage=For tencent
		secretID?: string
		// +usage=For ucloud
		publicKey?: string
		// +usage=For ucloud
		privateKey?: string
		// +usage=For ucloud
		projectID?: string
	}

	// For each cloud, the variables that Terraform reads and the properties that they come from.
	#variables: {
		alibaba: {ALICLOUD_ACCESS_KEY: "accessKey", ALICLOUD_SECRET_KEY: "secretKey", ALICLOUD_REGION: "region"}
		aws: {AWS_ACCESS_KEY_ID: "accessKey", AWS_SECRET_ACCESS_KEY: "secretKey", AWS_DEFAULT_REGION: "region", AWS_SESSION_TOKEN: "token"}
		azure: {ARM_CLIENT_ID: "clientID", ARM_CLIENT_SECRET: "clientSecret", ARM_SUBSCRIPTION_ID: "subscriptionID", ARM_TENANT_ID: "tenantID"}
		baidu: {BAIDUCLOUD_ACCESS_KEY: "accessKey", BAIDUCLOUD_SECRET_KEY: "secretKey", BAIDUCLOUD_REGION: "region"}
		ec: {EC_API_KEY: "apiKey"}
		gcp: {GOOGLE_CREDENTIALS: "credentials", GOOGLE_REGION: "region", GOOGLE_PROJECT: "project"}
		tencent: {TENCENTCLOUD_SECRET_ID: "secretID", TENCENTCLOUD_SECRET_KEY: "secretKey", TENCENTCLOUD_REGION: "region"}
		ucloud: {UCLOUD_PRIVATE_KEY: "privateKey", UCLOUD_PUBLIC_KEY: "publicKey", UCLOUD_PROJECT_ID: "projectID", UCLOUD_REGION: "region"}
	}

	store: config.#CreateConfig & {
		$params: {
			name:      "\(context.name)-\(context.stepName)"
			namespace: context.namespace
			template:  "terraform-\(parameter.type)"
			config: {
				name: parameter.name
				for variable, property in #variables[parameter.type] {(variable): parameter[property]}
			}
		}
	}

	read: kube.#Read & {
		$params: value: {
			apiVersion: "terraform.core.oam.dev/v1beta1"
			kind:       "Provider"
			metadata: {name: parameter.name, namespace: context.namespace}
		}
	}

	wait: builtin.#ConditionalWait & {
		$params: {
			continue: read.$returns.value.status.state == "ready"
			message:  "Waiting for the Provider \(parameter.name) to be ready."
		}
	}
}
