# Bea wants an electric bicycle. Two shops answer her in private, so neither learns the other's
# prices. She knows what range is worth to her, and nothing of brakes or warranties: Ada does.
# The sale is private too, so a page says why she chose only with `--as bea` or `--private`.
protocol: purchase
product: an electric bicycle
features:
  range_km: number
  warranty_years: number
  brakes: [disc, rim]
buyers: bea
sellers: [spokes, volt]
advisers: ada
agents:
  bea:
    budget: 1900
    needs: {range_km: {min: 60}}
    values: {range_km: 8}
    patience: 2
  spokes:
    stock:
      - item: Tourer
        price: 2050
        floor: 1750
        features: {range_km: 90, warranty_years: 3, brakes: disc}
      - item: Cargo
        price: 2900
        floor: 2600
        features: {range_km: 70, warranty_years: 3, brakes: disc}
      - item: Folder
        price: 1100
        features: {range_km: 40, warranty_years: 2, brakes: rim}
  volt:
    stock:
      - item: Sprint
        price: 1700
        floor: 1580
        features: {range_km: 85, warranty_years: 1, brakes: rim}
      - item: Sprint Classic
        price: 1600
        floor: 1500
        advertised: false
        features: {range_km: 65, warranty_years: 1, brakes: rim}
  ada:
    values: {warranty_years: 90, brakes: {disc: 150}}
    knows:
      volt:
        - item: Sprint Classic
          price: 1600
          features: {range_km: 65, warranty_years: 1, brakes: rim}
