import (
	"list"
	"keelson/steps"
	"vela/email"
)

notification: {
	type:        "workflow-step"
	description: "Sends a message to Slack, DingTalk, Lark or by email."
}

template: {
	parameter: {
		// +usage=A message to Slack
		slack?: {
			// +usage=Address of the webhook
			url: steps.#TextOrSecret
			// +usage=The message, in Slack's format
			message: {
				// +usage=Its text
				text: string
				// +usage=Read the text as Markdown
				mrkdwn: *true | bool
				...
			}
		}
		// +usage=A message to DingTalk
		dingding?: {
			// +usage=Address of the webhook
			url: steps.#TextOrSecret
			// +usage=The message, in DingTalk's format
			message: {
				// +usage=Its type, which names the field that holds its content
				msgtype: *"text" | string
				...
			}
		}
		// +usage=A message to Lark
		lark?: {
			// +usage=Address of the webhook
			url: steps.#TextOrSecret
			// +usage=The message, in Lark's format
			message: {
				// +usage=Its type
				msg_type: string
				// +usage=Its content
				content: string | {...}
				...
			}
		}
		// +usage=An email
		email?: {
			// +usage=The sender
			from: {
				// +usage=Address of the sender, which is also the user name
				address: string
				// +usage=Name of the sender
				alias?: string
				// +usage=Password at the SMTP server
				password: steps.#TextOrSecret
				// +usage=The SMTP server
				host: string
				// +usage=Its port
				port: *587 | int
			}
			// +usage=Addresses of the recipients
			to: [...string]
			// +usage=The message
			content: {
				// +usage=Subject of the email
				subject: string
				// +usage=Its text, as HTML
				body: string
			}
		}
	}

	check: steps.#Require & {
		$params: {holds: len(parameter) > 0, message: "A notification needs slack, dingding, lark or email."}
	}

	chats: {
		for service, settings in parameter if list.Contains(["slack", "dingding", "lark"], service) {
			(service): steps.#Post & {#url: settings.url, #namespace: context.namespace, #data: settings.message}
		}
	}

	mail: {
		for service, settings in parameter if service == "email" {
			login: steps.#Resolve & {#source: settings.from.password, #namespace: context.namespace}
			send: email.#SendEmail & {
				$params: {
					from: {
						for key, value in settings.from if key != "password" {(key): value}
						password: login.#text
					}
					to:      settings.to
					content: settings.content
				}
			}
		}
	}
}
