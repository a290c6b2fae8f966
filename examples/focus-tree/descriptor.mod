name = "The Lighthouse: a focus tree"
supported_version = "1.*"
