summary: the conventions and guarded paths of every project here
preset: minimal
defaults:
  conventions: [Never log a customer's email address.]
  guard: { readOnly: [CODEOWNERS] }
