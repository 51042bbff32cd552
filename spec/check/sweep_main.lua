-- The program behind `make sweep`. It runs from the root of the checkout.
os.exit(require("spec.check.sweep").main(arg) and true)
