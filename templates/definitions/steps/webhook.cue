import "keelson/steps"

webhook: {
	type:        "workflow-step"
	description: "Posts JSON to an address."
}

template: {
	parameter: {
		// +usage=Address to post to
		url: steps.#TextOrSecret
		// +usage=What is sent; by default the Application
		data?: {...}
	}

	webhook: steps.#Post & {
		#url:       parameter.url
		#namespace: context.namespace
		#data: [if parameter.data != _|_ {parameter.data}, context.application][0]
	}
}
